// Preloaded into the recorded program to learn where its heap blocks end. It passes every request on
// unchanged, and uses nothing of the C++ library that is not in a header.

#include "gpu/record/block_table.h"
#include "gpu/record/return_addresses.h"

#include <dlfcn.h>

#include <cerrno>

extern "C" [[gnu::weak]] void __asan_init();

namespace pitchlens::record {
namespace {

// Walking the stack takes microseconds, so only blocks of 16 KiB or more get more than their caller.
constinit BlockTable<4, 14, 1 << 15, 1> smallBlocks{};
constinit BlockTable<14, 44, 1 << 12, std::tuple_size_v<decltype(HostBlock::stack)>> largeBlocks{};

/// The allocator that the program would have used.
struct Allocator {
    void* (*malloc)(std::size_t);
    void* (*calloc)(std::size_t, std::size_t);
    void* (*realloc)(void*, std::size_t);
    void* (*memalign)(std::size_t, std::size_t);
    void* (*alignedAlloc)(std::size_t, std::size_t);
    int (*posixMemalign)(void**, std::size_t, std::size_t);
    std::size_t (*usableSize)(void*);
    void (*free)(void*);
};

constinit Allocator next{};
constinit bool resolving = false;

template <class Function>
void resolve(Function*& function, const char* name) {
    function = reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

bool inOneLibrary(void* first, void* second) {
    Dl_info one{}, other{};
    return dladdr(first, &one) != 0 && dladdr(second, &other) != 0 && one.dli_fbase == other.dli_fbase;
}

/// False while dlsym itself allocates, which it survives being refused. The first allocation comes before a
/// second thread can exist, since starting one allocates.
bool ready() {
    if (next.free != nullptr) [[likely]]
        return true;
    if (resolving)
        return false;
    resolving = true;
    resolve(next.malloc, "malloc");
    resolve(next.calloc, "calloc");
    resolve(next.realloc, "realloc");
    resolve(next.memalign, "memalign");
    resolve(next.alignedAlloc, "aligned_alloc");
    resolve(next.posixMemalign, "posix_memalign");
    resolve(next.usableSize, "malloc_usable_size");
    // An allocator need not have it, and the C library's would misread that allocator's blocks.
    // AddressSanitizer's aborts if asked about the blocks that it starts up with.
    if (__asan_init != nullptr ||
        !inOneLibrary(reinterpret_cast<void*>(next.malloc), reinterpret_cast<void*>(next.usableSize)))
        next.usableSize = nullptr;
    resolve(next.free, "free");
    return true;
}

/// 0, which no table takes, if the allocator cannot tell.
std::size_t usableSize(void* block) {
    return next.usableSize != nullptr ? next.usableSize(block) : 0;
}

[[gnu::noinline]] void rememberLarge(std::uintptr_t start, std::size_t size, std::size_t usable,
                                     void* caller) {
    // The walk begins in this library, whose frames would crowd out the program's.
    std::array<std::uintptr_t, 18> walked{};
    returnAddresses(walked);
    const auto* from = std::ranges::find(walked, reinterpret_cast<std::uintptr_t>(caller));
    decltype(HostBlock::stack) stack{};
    std::copy_n(from, std::min(std::ssize(stack), walked.end() - from), stack.begin());
    largeBlocks.add(start, size, usable, stack);
}

void* remember(void* block, std::size_t size, void* caller) {
    if (block == nullptr)
        return nullptr;
    const auto start = reinterpret_cast<std::uintptr_t>(block);
    const std::size_t usable = usableSize(block);
    if (smallBlocks.takes(usable))
        smallBlocks.add(start, size, usable, {reinterpret_cast<std::uintptr_t>(caller)});
    else if (largeBlocks.takes(usable))
        rememberLarge(start, size, usable, caller);
    return block;
}

void forget(void* block) {
    if (block == nullptr)
        return;
    const auto start = reinterpret_cast<std::uintptr_t>(block);
    const std::size_t usable = usableSize(block);
    if (smallBlocks.takes(usable))
        smallBlocks.remove(start, usable);
    else if (largeBlocks.takes(usable))
        largeBlocks.remove(start, usable);
}

} // namespace

#pragma GCC visibility push(default)
extern "C" {

void* malloc(std::size_t size) noexcept {
    return ready() ? remember(next.malloc(size), size, __builtin_return_address(0)) : nullptr;
}

void* calloc(std::size_t count, std::size_t size) noexcept {
    return ready() ? remember(next.calloc(count, size), count * size, __builtin_return_address(0)) : nullptr;
}

void* realloc(void* block, std::size_t size) noexcept {
    if (!ready())
        return nullptr;
    forget(block);
    return remember(next.realloc(block, size), size, __builtin_return_address(0));
}

void* memalign(std::size_t alignment, std::size_t size) noexcept {
    return ready() ? remember(next.memalign(alignment, size), size, __builtin_return_address(0)) : nullptr;
}

void* aligned_alloc(std::size_t alignment, std::size_t size) noexcept {
    return ready() ? remember(next.alignedAlloc(alignment, size), size, __builtin_return_address(0))
                   : nullptr;
}

int posix_memalign(void** block, std::size_t alignment, std::size_t size) noexcept {
    const int error = ready() ? next.posixMemalign(block, alignment, size) : ENOMEM;
    if (error == 0)
        remember(*block, size, __builtin_return_address(0));
    return error;
}

void free(void* block) noexcept {
    if (!ready())
        return;
    forget(block);
    next.free(block);
}

bool pitchlensFindHostBlock(std::uintptr_t address, HostBlock* block) {
    *block = {};
    smallBlocks.find(address, *block);
    largeBlocks.find(address, *block);
    return block->start != 0;
}
}
#pragma GCC visibility pop

} // namespace pitchlens::record
