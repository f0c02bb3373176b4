// An allocator with only the four functions that the C library requires of one. What it keeps before a block
// makes the C library's malloc_usable_size crash.

#include <cstdint>
#include <cstring>

namespace {

struct Header {
    std::size_t size;
    std::uint64_t mark = 0x4040404040404040;
};

alignas(16) constinit char arena[16 << 20]{};
constinit std::size_t used = 0;

} // namespace

#pragma GCC visibility push(default)
extern "C" {

void* malloc(std::size_t size) noexcept {
    const std::size_t taken = (size / sizeof(Header) + 2) * sizeof(Header);
    if (taken > sizeof arena - used)
        return nullptr;
    auto* header = reinterpret_cast<Header*>(&arena[used]);
    *header = {size};
    used += taken;
    return header + 1;
}

void* calloc(std::size_t count, std::size_t size) noexcept {
    return malloc(count * size);
}

void* realloc(void* block, std::size_t size) noexcept {
    void* moved = malloc(size);
    if (block != nullptr && moved != nullptr) {
        const std::size_t old = static_cast<Header*>(block)[-1].size;
        std::memcpy(moved, block, old < size ? old : size);
    }
    return moved;
}

void free(void*) noexcept {}
}
#pragma GCC visibility pop
