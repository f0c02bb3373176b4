#pragma once

#include "gpu/host/parallel.h"
#include "gpu/trace/report.h"

#include <algorithm>

namespace pitchlens {

/// Makes the text of `count` items on all cores, and passes it on in order. `render(begin, end)` returns that
/// of some. Only a little is held at a time, since fresh memory costs more than the text does.
void writeInPieces(std::size_t count, const TextSink& sink, const auto& render) {
    constexpr std::size_t piece = 128, piecesAtOnce = 32;
    if (count <= piece)
        return sink(render(0, count));
    for (std::size_t first = 0; first < count; first += piece * piecesAtOnce) {
        std::vector<std::string> texts(std::min(piecesAtOnce, (count - first - 1) / piece + 1));
        parallelFor(std::ssize(texts), 1, [&](std::size_t index, std::size_t) {
            const std::size_t begin = first + index * piece;
            texts[index] = render(begin, std::min(begin + piece, count));
        });
        for (const std::string& text : texts)
            sink(text);
    }
}

} // namespace pitchlens
