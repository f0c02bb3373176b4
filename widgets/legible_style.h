#pragma once

namespace pitchlens {

/// Keeps the desktop's style, and mends what Qt's own styles lose on a dark ground: which button is down, the
/// frame of a check box, and black icons. Calling it again does nothing.
void useLegibleStyle();

} // namespace pitchlens
