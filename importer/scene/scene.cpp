#include "scene.h"

#include "text.h"

namespace cgscene {

double Animation::duration() const {
    double last = 0;
    for (const Channel& channel : channels)
        last = std::max(last, double(channel.times[channel.times.size() - 1]));
    return last;
}

int Scene::addNode(std::string nodeName, int parent, int mesh, const Transform& local) {
    names.edit().push_back(std::move(nodeName));
    parents.edit().push_back(parent);
    meshIndices.edit().push_back(mesh);
    locals.edit().push_back(local);
    origins.edit().push_back(-1);
    return nodeCount() - 1;
}

const Attachments& Scene::attachmentsOf(int node) const {
    static const Attachments none;
    const auto found = attachments->find(node);
    return found == attachments.end() ? none : found->second;
}

std::string Scene::nodeLabel(int node) const {
    return label(tr("node"), node, names[node]);
}

} // namespace cgscene
