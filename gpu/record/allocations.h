#pragma once

#include "gpu/record/driver.h"
#include "gpu/record/host_block.h"
#include "gpu/record/sites.h"
#include "gpu/trace/trace.h"

#include <map>

namespace pitchlens::record {

/// A buffer of the program's.
struct LiveAllocation {
    enum class Kind { Host, Linear, Pitched, Array };

    Kind kind = Kind::Linear;
    Address start = 0;
    Context context{};
    std::optional<Bytes> size;
    /// The shape of a pitched allocation or an array.
    Bytes rowBytes, pitch;
    std::int64_t height = 1, depth = 1;
    std::int64_t guardRows = 0; ///< Added after the end, unknown to the program.
    std::optional<ElementType> type;

    Step step; ///< The call that made it, with its name.
    const Site* site = nullptr;

    const std::string& name() const { return step.name; }
    std::int64_t rows() const { return height * depth; }
    bool hasShape() const { return kind == Kind::Pitched || kind == Kind::Array; }
    /// Pinned and managed memory count too.
    bool onHost() const;
    /// Whether a kernel in its context is sure to reach it. A pool or a mapping may be another GPU's.
    bool isOnItsContextsDevice() const { return !onHost() && !step.async && step.call != Call::CuMemMap; }
    Address at(Bytes offset) const { return start + offset.count(); }
};

using SharedAllocation = std::shared_ptr<LiveAllocation>;

/// What an allocating call that succeeded has made.
LiveAllocation allocationOf(const Step& step, Address start);

/// Finds the program's live buffers by address, and names them. A name is used again only by an identical
/// call from the same site, so that each round of a loop reads the same.
class Allocations {
public:
    Allocations(Driver& driver, Sites& sites, FindHostBlock findHostBlock, std::string namePrefix)
        : driver_(driver), sites_(sites), findHostBlock_(findHostBlock), namePrefix_(std::move(namePrefix)) {}

    SharedAllocation add(LiveAllocation allocation);
    void remove(const LiveAllocation& allocation);
    /// Those in device memory, which go when their context does.
    std::vector<SharedAllocation> of(Context context) const;

    /// These return null if there is none.
    SharedAllocation array(Address handle) const;
    SharedAllocation madeByCuda(Address address) const;
    /// Also takes in host memory, when it is first used.
    SharedAllocation holding(Address address);

private:
    using ByAddress = std::map<Address, SharedAllocation>;

    ByAddress& tableOf(const LiveAllocation& allocation);

    Driver& driver_;
    Sites& sites_;
    FindHostBlock findHostBlock_;
    std::string namePrefix_;
    ByAddress cuda_, arrays_, host_;
    std::unordered_map<std::string, std::vector<std::string>> spareNames_;
    std::int64_t namesGiven_ = 0;
};

/// Equal for two calls from one site with the same arguments. It is no text to show.
std::string identityOf(const Step& step, const Site& site);

} // namespace pitchlens::record
