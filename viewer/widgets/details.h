#pragma once

#include "outline.h"

#include <QImage>
#include <QString>

/// What the inspector lists. It may cost a pass over vertices and pixels, so it is gathered in the background.
namespace cgscene {

struct Detail {
    int level; ///< 0 is a heading, and each row belongs to the last one of a lower level.
    QString label;
    QString value = {};
    QImage picture = {};
};

using Details = std::vector<Detail>;

Details sceneDetails(const Evaluation& evaluation);
Details nodeDetails(const Evaluation& evaluation, int node, std::span<const int> subtree, int meshUses);
/// `nodes` are all that the selection covers.
Details selectionDetails(const Evaluation& evaluation, std::span<const int> nodes);

} // namespace cgscene
