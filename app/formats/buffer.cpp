#include "app/formats/buffer.h"

#include "gpu/layout/error.h"
#include "gpu/layout/text.h"

#include <cerrno>
#include <sys/mman.h>
#include <unistd.h>

namespace pitchlens {
namespace {

class Prefix final : public HostBytes {
public:
    Prefix(SharedBytes whole, Bytes end) : whole_(std::move(whole)), end_(end) {}

    std::span<const std::byte> span() const override { return whole_->span().first(end_.count()); }
    void read(Bytes from, std::span<std::byte> into) const override { whole_->read(from, into); }
    void verify() const override { whole_->verify(); }

private:
    SharedBytes whole_;
    Bytes end_;
};

} // namespace

DecodeBuffer::DecodeBuffer(Bytes size) {
    const auto refuse = [&](std::string_view reason) {
        throw Error(fmt::format("cannot allocate {} bytes ({}) to decode it into: {}", grouped(size.count()),
                                humanSize(size), reason));
    };
    if (size > maxSize())
        refuse(fmt::format("this machine has {}", humanSize(maxSize())));
    void* data = mmap(nullptr, size.count(), PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (data == MAP_FAILED)
        refuse(std::strerror(errno));
    bytes_ = {static_cast<std::byte*>(data), static_cast<std::size_t>(size.count())};
    // With small pages, the faults take longer than inflating does.
    madvise(data, bytes_.size(), MADV_HUGEPAGE);
}

DecodeBuffer::~DecodeBuffer() {
    munmap(bytes_.data(), bytes_.size());
}

bool DecodeBuffer::reached(Bytes at) const {
    const Bytes page = at - at % Bytes(sysconf(_SC_PAGESIZE));
    unsigned char resident = 0;
    return mincore(&bytes_[page.count()], 1, &resident) == 0 && (resident & 1) != 0;
}

Bytes DecodeBuffer::maxSize() {
    return Bytes(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
}

SharedBytes firstBytes(SharedBytes bytes, Bytes end) {
    if (end >= bytes->size())
        return bytes;
    return std::make_shared<Prefix>(std::move(bytes), end);
}

} // namespace pitchlens
