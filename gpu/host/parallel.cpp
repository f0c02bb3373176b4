#include "gpu/host/parallel.h"

#include <oneapi/tbb/blocked_range.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <future>

namespace pitchlens {

void parallelFor(std::int64_t count, std::int64_t grain,
                 const std::function<void(std::int64_t, std::int64_t)>& body) {
    if (count <= 0)
        return;
    // A small job is over before a pool could start.
    if (count <= grain)
        return body(0, count);
    grain = std::max<std::int64_t>(grain, 1);
#ifdef __SANITIZE_THREAD__
    // ThreadSanitizer cannot see how oneTBB's library synchronises, and would report each loop.
    const auto everyOther = [&](std::int64_t begin) {
        for (; begin < count; begin += 2 * grain)
            body(begin, std::min(begin + grain, count));
    };
    std::future<void> odd = std::async(std::launch::async, everyOther, grain);
    everyOther(0);
    odd.get();
#else
    using Range = tbb::blocked_range<std::int64_t>;
    tbb::parallel_for(
        Range(0, count, grain), [&](const Range& range) { body(range.begin(), range.end()); },
        tbb::simple_partitioner());
#endif
}

int coreCount() {
    return tbb::this_task_arena::max_concurrency();
}

} // namespace pitchlens
