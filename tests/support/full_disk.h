#pragma once

#include "gpu/layout/units.h"

#include <csignal>
#include <sys/resource.h>

namespace pitchlens::test {

/// While it lives, a write fails once its file has a given size, as it would on a disk that fills up.
class FullDisk {
public:
    explicit FullDisk(Bytes room) : handler_(std::signal(SIGXFSZ, SIG_IGN)) {
        getrlimit(RLIMIT_FSIZE, &before_);
        const rlimit tight{static_cast<rlim_t>(room.count()), before_.rlim_max};
        setrlimit(RLIMIT_FSIZE, &tight);
    }
    FullDisk(const FullDisk&) = delete;
    FullDisk& operator=(const FullDisk&) = delete;
    ~FullDisk() {
        setrlimit(RLIMIT_FSIZE, &before_);
        std::signal(SIGXFSZ, handler_);
    }

private:
    void (*handler_)(int);
    rlimit before_{};
};

} // namespace pitchlens::test
