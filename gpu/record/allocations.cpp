#include "gpu/record/allocations.h"

#include <algorithm>

namespace pitchlens::record {
namespace {

/// Keeps the recorder's memory bounded in a program whose buffers are all different.
constexpr std::size_t mostRemembered = 1 << 16;

std::optional<ElementType> driverArrayType(const Step& step) {
    using enum ScalarType;
    constexpr std::pair<std::int64_t, ScalarType> formats[] = {
        {0x01, U8}, {0x02, U16}, {0x03, U32}, {0x08, I8}, {0x09, I16}, {0x0a, I32}, {0x10, F16}, {0x20, F32}};
    for (const auto& [format, scalar] : formats)
        if (format == step[Field::ArrayFormat].number)
            return ElementType{scalar, static_cast<int>(step[Field::Channels].number)};
    return std::nullopt;
}

std::optional<ElementType> runtimeArrayType(const Step& step) {
    const auto kind = static_cast<FormatKind>(step[Field::FormatKind].number);
    int channels = 0;
    for (const Field bits : {Field::BitsX, Field::BitsY, Field::BitsZ, Field::BitsW})
        channels += step[bits].number != 0 ? 1 : 0;
    for (const ScalarType scalar : allScalarTypes) {
        const FormatKind own = isFloat(scalar)           ? FormatKind::Float
                               : isSignedInteger(scalar) ? FormatKind::Signed
                                                         : FormatKind::Unsigned;
        if (own == kind && sizeOf(scalar).count() * 8 == step[Field::BitsX].number)
            return ElementType{scalar, channels};
    }
    return std::nullopt;
}

void append(std::string& identity, std::int64_t number) {
    identity.append(reinterpret_cast<const char*>(&number), sizeof number);
}

void append(std::string& identity, const Value& value) {
    append(identity, value.number);
    identity.append(value.buffer).push_back(value.known ? '.' : '?');
}

} // namespace

bool LiveAllocation::onHost() const {
    using enum Call;
    constexpr Call calls[] = {Malloc,         CudaMallocHost, CudaHostAlloc,    CudaMallocManaged,
                              CuMemAllocHost, CuMemHostAlloc, CuMemAllocManaged};
    return std::ranges::find(calls, step.call) != std::end(calls);
}

LiveAllocation allocationOf(const Step& step, Address start) {
    LiveAllocation made{.start = start, .size = Bytes(step[Field::Size].number), .step = step};
    if (!step.has(Field::Width))
        return made;
    made.height = std::max<std::int64_t>(step[Field::Height].number, 1);
    made.depth = std::max<std::int64_t>(step[Field::Depth].number, 1);
    if (step.has(Field::Pitch)) {
        made.kind = LiveAllocation::Kind::Pitched;
        made.rowBytes = Bytes(step[Field::Width].number);
        made.pitch = Bytes(step[Field::Pitch].number);
    } else {
        made.kind = LiveAllocation::Kind::Array;
        made.type = isDriverCall(step.call) ? driverArrayType(step) : runtimeArrayType(step);
        if (made.type)
            made.pitch = made.rowBytes = bytesOf(Elements(step[Field::Width].number), *made.type);
    }
    made.size = made.pitch * made.rows();
    return made;
}

std::string identityOf(const Step& step, const Site& site) {
    std::string identity = step.name + step.otherCall;
    append(identity, static_cast<std::int64_t>(site.id));
    append(identity, static_cast<std::int64_t>(step.call));
    for (const Argument& argument : step.arguments)
        append(identity, argument.value);
    if (step.launch) {
        identity += step.launch->kernel;
        for (const Dim3& sizes : {step.launch->grid, step.launch->block})
            for (const std::int64_t size : sizes)
                append(identity, size);
        for (const KernelArgument& argument : step.launch->arguments)
            append(identity, argument.value);
    }
    return identity;
}

Allocations::ByAddress& Allocations::tableOf(const LiveAllocation& allocation) {
    using enum LiveAllocation::Kind;
    return allocation.kind == Array ? arrays_ : allocation.kind == Host ? host_ : cuda_;
}

SharedAllocation Allocations::add(LiveAllocation allocation) {
    ByAddress& table = tableOf(allocation);
    // Host memory is freed unseen. Another buffer here is one whose free has yet to be logged, under its
    // name.
    if (const auto stale = table.find(allocation.start); stale != table.end() && &table == &host_)
        remove(*stale->second);
    // One cuMemUnmap may end many mappings, and a graph's memory goes with the graph.
    if (&table == &cuda_)
        cuda_.erase(cuda_.lower_bound(allocation.start), cuda_.lower_bound(allocation.at(*allocation.size)));
    const auto spare = spareNames_.find(identityOf(allocation.step, *allocation.site));
    if (spare != spareNames_.end() && !spare->second.empty()) {
        allocation.step.name = std::move(spare->second.back());
        spare->second.pop_back();
    } else {
        allocation.step.name = namePrefix_ + std::to_string(++namesGiven_);
    }
    const Address start = allocation.start;
    return table[start] = std::make_shared<LiveAllocation>(std::move(allocation));
}

void Allocations::remove(const LiveAllocation& allocation) {
    // Another thread may have been given the address between the free and its callback.
    ByAddress& table = tableOf(allocation);
    const auto entry = table.find(allocation.start);
    if (entry == table.end() || &*entry->second != &allocation)
        return;
    if (spareNames_.size() > mostRemembered)
        spareNames_.clear();
    Step unnamed = allocation.step;
    unnamed.name.clear();
    spareNames_[identityOf(unnamed, *allocation.site)].push_back(allocation.name());
    table.erase(entry);
}

std::vector<SharedAllocation> Allocations::of(Context context) const {
    std::vector<SharedAllocation> found;
    for (const ByAddress* table : {&cuda_, &arrays_})
        for (const auto& [start, allocation] : *table)
            if (allocation->context == context)
                found.push_back(allocation);
    return found;
}

SharedAllocation Allocations::array(Address handle) const {
    const auto found = arrays_.find(handle);
    return found != arrays_.end() ? found->second : nullptr;
}

SharedAllocation Allocations::madeByCuda(Address address) const {
    const auto after = cuda_.upper_bound(address);
    if (after == cuda_.begin())
        return nullptr;
    const SharedAllocation& found = std::prev(after)->second;
    return address < found->at(*found->size + found->pitch * found->guardRows) ? found : nullptr;
}

SharedAllocation Allocations::holding(Address address) {
    if (SharedAllocation found = madeByCuda(address))
        return found;
    HostBlock block;
    const bool onHeap = findHostBlock_ != nullptr && findHostBlock_(address, &block);
    if (!onHeap && !driver_.isHostMemory(address))
        return nullptr;
    LiveAllocation host{.kind = LiveAllocation::Kind::Host, .start = onHeap ? block.start : address};
    if (onHeap)
        host.size = Bytes(static_cast<std::int64_t>(block.size));
    host.site = &sites_.of(block.stack);
    const auto known = host_.find(host.start);
    if (known != host_.end() && known->second->size == host.size && known->second->site == host.site)
        return known->second;
    if (host_.size() > mostRemembered)
        host_.clear();
    host.step.call = Call::Malloc;
    host.step.set(Field::Size, host.size ? Value::of(host.size->count()) : Value::unknown());
    return add(std::move(host));
}

} // namespace pitchlens::record
