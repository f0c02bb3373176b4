#pragma once

#include "widgets/views/flat_view.h"

namespace pitchlens {

/// The allocation as it lies, one pitch to a line. Bytes and lines zoom together once their scales have met,
/// so that a million lines of a few thousand bytes still fill the picture.
class MemoryView : public FlatView {
public:
    std::string id() const override { return "memory"; }
    QString title(const Sight& sight) const override;
    Scene scene(const Stage& stage) const override;
    void paintOverlay(QPainter& painter, const Stage& stage) const override;
    bool sameScene(const Sight& a, const Sight& b) const override;
    bool showsPadding(const Sight&) const override { return true; }

    void click(const Stage& stage, QPointF at, Look& look) const override;
    void scroll(const Stage& stage, int steps, Look& look) const override;
    void nudge(const Stage& stage, int across, int down, int through, Look& look) const override;

    /// Zooms to the cursor's slice.
    void focusSlice(const Stage& stage, Look& look) const;
    /// Zooms to the hex digits around the cursor.
    void focusBytes(const Stage& stage, Look& look) const;

protected:
    Geometry geometry(const Stage& stage, double zoom) const override;
    Camera& camera(Look& look) const override { return look.memory; }
    QPointF cursorCell(const Stage& stage) const override;
};

/// A byte's place in the memory view.
struct MemoryCell {
    std::int64_t column = 0, line = 0;
};

/// The first byte of the cursor's voxel, or the one byte that was chosen.
MemoryCell cursorMemoryCell(const Sight& sight);
/// Where an address of the file or the device lies. It may be outside the allocation.
MemoryCell memoryCellAt(const Layout& space, Bytes address);
/// The cursor on the nearest byte that the shown allocation has.
Cursor cursorOn(const Sight& sight, MemoryCell cell);

} // namespace pitchlens
