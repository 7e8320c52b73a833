#include "edit.h"

#include <QObject>

#include <set>

namespace cgscene {
namespace {

std::string unusedGroupName(const Scene& scene) {
    const std::string stem = tr("Group");
    std::set<std::string_view> taken;
    for (const std::string& name : scene.names) {
        if (name.starts_with(stem))
            taken.insert(name);
    }
    std::string name = stem;
    for (int number = 2; taken.contains(name); ++number)
        name = tr("{} {}", stem, number);
    return name;
}

} // namespace

Edit renameEdit(int node, const QString& name) {
    return {QObject::tr("Rename"),
            [=](const Evaluation& before) { return renamed(before.scene(), node, name.toStdString()); }};
}

Edit reparentEdit(std::vector<int> nodes, int parent) {
    return {QObject::tr("Reparent"),
            [nodes = std::move(nodes), parent](const Evaluation& before) { return reparented(before, nodes, parent); }};
}

Edit groupEdit(std::vector<int> nodes) {
    const auto group = [nodes = std::move(nodes)](const Evaluation& before) {
        return grouped(before, nodes, unusedGroupName(before.scene()));
    };
    return {QObject::tr("Group"), group, true};
}

Edit deleteEdit(std::vector<int> nodes) {
    return {QObject::tr("Delete"),
            [nodes = std::move(nodes)](const Evaluation& before) { return withoutNodes(before, nodes); }};
}

Edit unitScaleEdit(double factor) {
    return {QObject::tr("Scale Scene"), [=](const Evaluation& before) { return inOtherSpace(before.scene(), factor); }};
}

Edit uprightEdit() {
    return {QObject::tr("Turn Upright"),
            [](const Evaluation& before) { return inOtherSpace(before.scene(), 1, zUpToYUp()); }};
}

} // namespace cgscene
