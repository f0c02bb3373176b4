// Arguments that have no usable value: never set, overflowed, or not known.
#include "app/source/cuda/bindings.h"

#include "app/source/cuda/overflow.h"

#include <fmt/core.h>

#include <algorithm>

namespace pitchlens::source {
namespace {

bool among(Field field, std::initializer_list<Field> fields) {
    return std::find(fields.begin(), fields.end(), field) != fields.end();
}

/// Whether CUDA reads the field whatever the others hold.
bool alwaysRead(Call call, Field field) {
    using enum Field;
    return among(field, {SrcX, SrcY, SrcZ, DstX, DstY, DstZ, Width, Height, Depth, Kind}) ||
           (call == Call::CudaMemcpy3D && among(field, {Src, Dst, SrcArray, DstArray}));
}

} // namespace

void Bindings::checkUnset(Call call, StepSource& source) {
    if (infoOf(call).action != Action::Copy)
        return;
    std::vector<std::string_view> unset;
    for (FieldSource& field : source.fields) {
        if (field.value.is != Is::Unset)
            continue;
        if (!alwaysRead(call, field.field))
            field.value = Datum::integer(evaluator_.types.intType, 0);
        else if (const auto head = field.member.substr(0, field.member.find('.'));
                 unset.empty() || unset.back() != head)
            unset.push_back(head);
    }
    const Expr* argument = source.fields[0].argument;
    if (unset.empty() || !reading_.blamed.insert(source.call).second)
        return;
    std::string names(unset[0]);
    for (std::size_t i = 1; i < unset.size(); ++i)
        names += fmt::format("{}{}", i + 1 == unset.size() ? " and " : ", ", unset[i]);
    Finding finding{
        FindingId::Endpoint,
        Severity::Warning,
        fmt::format("the copy's parameters were not zeroed, so CUDA reads whatever the stack held in {}",
                    names),
        {"start from zeros: declare the struct with = {}"}};
    finding.place = reading_.text.place(source.call->span);
    const Block* block = evaluator_.store.find(evaluator_.preview(*argument).block);
    const Variable* variable = block ? block->variable : nullptr;
    if (variable && block->type->record && !variable->value &&
        reading_.text[variable->span] == variable->name)
        finding.fix.textEdits = {reading_.text.insert(variable->span.end, " = {}")};
    reading_.explained.insert(source.call->span);
    pending_.push_back(std::move(finding));
}

/// Allocations take `&p` and copies take `p`, and people carry the one over to the other.
void Bindings::checkAddressOfPointer(StepSource& source) {
    const FieldSource* width = source.find(Field::Width);
    for (FieldSource& field : source.fields) {
        const Datum address = field.value;
        const Block* variable = address.is == Is::Pointer ? evaluator_.store.find(address.block) : nullptr;
        const Expr* expr = address.from ? &uncast(*address.from) : nullptr;
        const Type* type = variable ? variable->type : nullptr;
        const bool isVector = type && type->record && type->name.ends_with("vector") && type->member("data_");
        if (!type || !(isVector || type->is(TypeKind::Pointer)) || !expr ||
            expr->kind != ExprKind::AddressOf || !width || !width->value.isInteger() ||
            width->value.number <= type->size)
            continue;
        const SourceText& text = reading_.text;
        const std::string pointer = text.quote((*expr)[0].span), suffix = isVector ? ".data()" : "";
        Finding finding{FindingId::Endpoint,
                        Severity::Error,
                        fmt::format("{} is the address of the {} itself, which takes {} bytes of host "
                                    "memory, not of the {} bytes that are wanted",
                                    text.quote(expr->span), isVector ? "vector" : "pointer", type->size,
                                    width->value.number),
                        {fmt::format("pass {}{}", pointer, suffix)}};
        finding.place = text.place(expr->span);
        if (text.editable(expr) && text.editable(&(*expr)[0]) && (!isVector || type->name != "device_vector"))
            finding.fix.textEdits = {text.replace(expr->span, std::string(text[(*expr)[0].span]) + suffix)};
        if (reading_.blamed.insert(expr).second)
            pending_.push_back(std::move(finding));
        reading_.explained.insert(evaluator_.userSite());
        field.value = Datum::unknown(address.type);
    }
}

/// `sizeof(data)` is right while data is an array, and stays behind when it becomes a pointer.
void Bindings::checkSizeOfPointer(const StepSource& source) {
    const FieldSource* count = source.find(Field::Width);
    const Expr* size = count && !source.find(Field::Height) ? count->value.from : nullptr;
    if (!size || size->kind != ExprKind::SizeOf || (*size)[0].kind != ExprKind::Name || !count->value.unit ||
        !count->value.unit->is(TypeKind::Pointer) || !count->value.unit->element->isNumber())
        return;
    for (const FieldSource& field : source.fields) {
        const Block* block =
            field.value.is == Is::Pointer ? evaluator_.store.find(field.value.block) : nullptr;
        const Datum bytes = block && block->heap ? block->heap->size : Datum();
        if (!bytes.isInteger() || bytes.number <= count->value.number || !field.argument ||
            uncast(*field.argument).kind != ExprKind::Name ||
            uncast(*field.argument).name != (*size)[0].name || !reading_.blamed.insert(size).second)
            continue;
        Finding finding{FindingId::WidthUnits,
                        Severity::Warning,
                        fmt::format("{} is the {} bytes of the pointer itself, not the {} that it points to",
                                    reading_.text.quote(size->span), count->value.number, bytes.number),
                        {fmt::format("use the number of elements times sizeof(*{})", (*size)[0].name)}};
        finding.place = reading_.text.place(size->span);
        pending_.push_back(std::move(finding));
    }
}

bool Bindings::checkOverflow(const Datum& size) {
    // A negative number that became unsigned is left to the model, which sees how large it is.
    if (!size.overflowed() || size.exact < 0 || size.overflow->op == Op::Subtract)
        return false;
    reading_.explained.insert(evaluator_.userSite());
    if (reading_.blamed.insert(size.overflow).second) {
        Finding finding = overflowFinding(reading_, size);
        finding.message += fmt::format(", so CUDA is given {}{} where {} was meant",
                                       size.isAddress() ? "the offset " : "", size.number, size.exact);
        pending_.push_back(std::move(finding));
    }
    return true;
}

void Bindings::explainUnknowns(const Step& step, const StepSource& source) {
    const Span site = evaluator_.userSite();
    if (reading_.explained.contains(site))
        return;
    Missing names{};
    std::string other;
    for (const FieldSource& field : source.fields) {
        if (step[field.field].known || among(field.field, {Field::SrcXSize, Field::DstXSize, Field::Value}))
            continue;
        const CallParameter& parameter = *findParameter(step.call, field.field);
        const bool lost = (parameter.holds == Holds::Pointer || parameter.holds == Holds::Array) &&
                          !field.value.isAddress();
        if (!lost && field.value.missing != Missing::Nothing)
            names = evaluator_.missing.both(names, field.value.missing);
        else if (other.empty() && lost && field.value.from)
            other = fmt::format("where {} points is not known",
                                reading_.text.quote(uncast(*field.value.from).span));
        else if (other.empty())
            other = fmt::format("{} is not known", parameter.name);
    }
    const std::string ask = reading_.askFor(names);
    if (ask.empty() && other.empty())
        return;
    reading_.explained.insert(site);
    evaluator_.omit(site, fmt::format("{}: {}{}{}", step.callName(), other,
                                      ask.empty() || other.empty() ? "" : ", and ", ask));
}

} // namespace pitchlens::source
