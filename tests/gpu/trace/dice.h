#pragma once

#include <random>

namespace pitchlens::test {

/// Gives the same numbers with every C++ library, which the standard's distributions do not.
class Dice {
public:
    explicit Dice(std::uint64_t seed) : random_(seed) {}

    std::int64_t upTo(std::int64_t last) { return static_cast<std::int64_t>(random_() % (last + 1)); }
    bool chance(int percent) { return upTo(99) < percent; }
    template <class T>
    T oneOf(std::initializer_list<T> choices) {
        return choices.begin()[upTo(std::ssize(choices) - 1)];
    }

private:
    std::mt19937_64 random_;
};

} // namespace pitchlens::test
