#pragma once

#include "scene/edits.h"

#include <QString>

#include <functional>

namespace cgscene {

/// A change that a widget or a host asks for. The document applies it and keeps it on the undo stack.
struct Edit {
    QString title; ///< As in "Undo Rename".
    std::function<Scene(const Evaluation&)> apply;
    bool selectsLastNode = false;
};

Edit renameEdit(int node, const QString& name);
Edit reparentEdit(std::vector<int> nodes, int parent);
Edit groupEdit(std::vector<int> nodes);
Edit deleteEdit(std::vector<int> nodes);
Edit unitScaleEdit(double factor);
Edit uprightEdit();

} // namespace cgscene
