#pragma once

#include <QIcon>

namespace cgscene {

enum class Glyph {
    // Nodes
    Group,
    Mesh,
    Camera,
    Light,
    Joint,
    Visible,
    Hidden,
    // Badges
    Instanced,
    Mirrored,
    Sheared,
    Animated,
    DuplicateName,
    // Verdicts, the worst first
    Error,
    Warning,
    Info,
    Verified,
    // Commands
    Open,
    Export,
    Undo,
    Redo,
    Select,
    Move,
    Rotate,
    Scale,
    Frame,
    Orthographic,
    InstanceBoxes,
    SubtreeBoxes,
    Grid,
    Figure,
    Play,
    Pause,
    Close,
    Search,
};

/// A line drawing that is sharp at any scale and takes its colour from the palette each time it is painted.
QIcon icon(Glyph glyph);

} // namespace cgscene
