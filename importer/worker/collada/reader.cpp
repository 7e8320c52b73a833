#include "attachments.h"
#include "clips.h"
#include "materials.h"
#include "scene/edits.h"
#include "shapes.h"
#include "transforms.h"
#include "worker/common/geometry.h"
#include "worker/common/placement.h"
#include "worker/readers.h"

#include <algorithm>
#include <set>

namespace cgscene::collada {
namespace {

/// Each <node> of the file is one part, which the scene may then place any number of times.
class Reader {
public:
    explicit Reader(worker::Job& job) : m_job(job), m_document(job), m_materials(m_document, m_parts, job) {}

    Scene read() {
        m_job.progress.reach(0.1);
        const Element shown = shownScene();
        m_parts.name = m_document.shownName(shown);
        readParts(shown);
        for (const int part : placedParts())
            readInstances(part);
        decodeShapes(m_shapes, m_document, m_job);
        for (const auto& [part, instances] : m_instances)
            placeMesh(part, instances);
        readClips(m_parts, m_document, m_partsOfNodes, m_morphs, m_job);

        Scene scene = worker::expanded(m_parts, m_links);
        const Element asset = m_document.root().child("asset");
        const std::string up = lowerCase(asset.child_value("up_axis"));
        const glm::dmat3 xUpToYUp(0, 1, 0, -1, 0, 0, 0, 0, 1);
        worker::convertSpace(scene, m_job, worker::attributeOr(asset.child("unit"), "meter", 1.0),
                             up == "z_up"   ? zUpToYUp()
                             : up == "x_up" ? xUpToYUp
                                            : glm::dmat3(1));
        return scene;
    }

private:
    struct Instance {
        Element element;
        int shape;
    };

    Element shownScene() const {
        const Element instance = m_document.root().child("scene").child("instance_visual_scene");
        const Element shown = instance ? m_document.find("visual_scene", attributeOf(instance, "url"))
                                       : m_document.root().child("library_visual_scenes").child("visual_scene");
        if (!shown)
            fail(Code::MissingNode,
                 instance ? tr("The scene to show, \"{}\", is not in the file.", attributeOf(instance, "url"))
                          : tr("{} holds no scene.", m_job.fileName));
        return shown;
    }

    void readParts(Element shown) {
        for (const Element node : m_document.nodes()) {
            const std::vector<Step> steps = stepsOf(m_document, node);
            const int part =
                m_parts.addNode(m_document.shownName(node), -1, -1, steps.empty() ? Transform() : matrixOf(steps));
            m_partsOfNodes[node] = part;
            for (const char* key : {"name", "sid"})
                m_partsByName[key].emplace(attributeOf(node, key), part);
        }
        linkChildren(-1, shown);
        for (int part = 0; part < std::ssize(m_document.nodes()); ++part)
            linkChildren(part, m_document.nodes()[part]);
    }

    void linkChildren(int part, Element owner) {
        for (const Element child : owner.children()) {
            const Element node =
                nameOf(child) == "instance_node" ? m_document.find("node", attributeOf(child, "url")) : child;
            if (nameOf(node) == "node")
                m_links.push_back({part, m_partsOfNodes.at(node)});
        }
    }

    /// A fault in a library's node that nothing uses costs the scene nothing.
    std::set<int> placedParts() const {
        const ChildLists children(m_parts.nodeCount(), m_links);
        std::set<int> placed;
        for (std::vector<int> pending{-1}; !pending.empty();) {
            const std::span<const int> next = children.of(pending.back());
            pending.pop_back();
            std::ranges::copy_if(next, std::back_inserter(pending),
                                 [&](int part) { return placed.insert(part).second; });
        }
        return placed;
    }

    [[noreturn]] void failDangling(Code code, const std::string& what, int part, Element instance) const {
        const std::string_view url = attributeOf(instance, "url");
        fail(code, url.find('#') != 0 && url.find('#') != url.npos
                       ? tr("{} of \"{}\" is {}, in another document. Export the scene with its references resolved.",
                            what, m_parts.names[part], url)
                       : tr("{} of \"{}\" is {}, which is not in the file.", what, m_parts.names[part], url));
    }

    void readInstances(int part) {
        const Element node = m_document.nodes()[part];
        for (const Element instance : node.children()) {
            const std::string_view kind = nameOf(instance), url = attributeOf(instance, "url");
            if (kind == "instance_node" && !m_document.find("node", url))
                failDangling(Code::MissingNode, tr("A child"), part, instance);
            else if (kind == "instance_geometry" || kind == "instance_controller")
                addShape(part, instance);
            else if (kind == "instance_camera" || kind == "instance_light")
                addLensOrLight(part, m_document.find(kind.substr(kind.find('_') + 1), url), url);
        }
        if (std::string properties = userProperties(node); !properties.empty())
            m_parts.attachments.edit()[part].properties = std::move(properties);
    }

    void addLensOrLight(int part, Element source, std::string_view url) {
        if (!source)
            m_job.warn(Code::DanglingReference,
                       tr("\"{}\" has a camera or light, {}, that is not in the file.", m_parts.names[part], url));
        else if (nameOf(source) == "camera")
            m_parts.attachments.edit()[part].lens = append(m_parts.lenses, lensOf(m_document, source));
        else if (const std::optional<Light> light = lightOf(m_document, source))
            m_parts.attachments.edit()[part].light = append(m_parts.lights, *light);
    }

    void addShape(int part, Element instance) {
        const Shape shape = shapeOf(m_document, instance);
        if (!shape.geometry)
            failDangling(Code::MissingMesh, tr("The mesh"), part, instance);
        const auto [entry, isNew] =
            m_shapeIndices.try_emplace({shape.geometry, shape.skin, shape.morph}, m_shapes.size());
        if (isNew)
            m_shapes.push_back(shape);
        // A node's plain geometries make one mesh, but a deformed one needs a node to itself.
        const auto isDeformed = [](const Shape& any) { return any.skin || any.morph; };
        if (m_instances.contains(part) &&
            (isDeformed(shape) || isDeformed(m_shapes[m_instances[part].front().shape]))) {
            m_links.push_back({part, m_parts.addNode(m_document.shownName(shape.geometry))});
            part = m_links.back().child;
        }
        m_instances[part].push_back({instance, entry->second});
    }

    void placeMesh(int part, const std::vector<Instance>& instances) {
        const Shape& first = m_shapes[instances.front().shape];
        MeshData data{m_document.shownName(first.geometry), {}, first.weights, first.targetNames};
        std::vector<int> key;
        for (const Instance& instance : instances) {
            const Shape& shape = m_shapes[instance.shape];
            const Materials::Bindings bindings = Materials::bindingsOf(instance.element);
            key.push_back(instance.shape);
            for (const Primitive& primitive : shape.primitives) {
                key.push_back(m_materials.materialFor(bindings, shape.symbols[primitive.material], shape.uvSets));
                data.primitives.emplace_back(primitive).material = key.back();
            }
        }
        const auto [entry, isNew] = m_meshes.try_emplace(key);
        if (isNew)
            entry->second = worker::addMesh(m_parts, std::move(data));
        m_parts.meshIndices.edit()[part] = entry->second;
        if (entry->second < 0)
            return;
        if (first.morph)
            m_morphs.emplace(first.morph, part);
        if (!first.jointNames.empty())
            m_parts.attachments.edit()[part].skin =
                append(m_parts.skins, skinOf(part, first, instances.front().element));
    }

    Skin skinOf(int part, const Shape& shape, Element instance) {
        std::map<std::string_view, int> inSkeleton;
        for (const Element skeleton : instance.children("skeleton")) {
            const Element top = m_document.find("node", skeleton.child_value());
            for (Element node = top; node; node = worker::nextBelow(node, top, nameOf(node) == "node")) {
                if (nameOf(node) == "node")
                    inSkeleton.emplace(attributeOf(node, "sid"), m_partsOfNodes.at(node));
            }
        }
        Skin skin{m_document.shownName(shape.skin.parent()), {}, shape.inverseBinds};
        std::set<int> used;
        for (const std::string& name : shape.jointNames) {
            int joint = inSkeleton.contains(name) ? inSkeleton[name] : partNamed(name);
            if (joint < 0)
                fail(Code::MissingNode,
                     tr("The joint \"{}\" of \"{}\" is not in the file.", name, m_parts.names[part]));
            // glTF allows a node only once among the joints.
            if (!used.insert(joint).second) {
                m_links.push_back({joint, m_parts.addNode(name)});
                joint = m_links.back().child;
            }
            skin.joints.push_back(joint);
        }
        return skin;
    }

    int partNamed(const std::string& name) {
        if (const Element node = m_document.find("node", name))
            return m_partsOfNodes.at(node);
        for (const char* key : {"sid", "name"}) {
            if (const auto found = m_partsByName[key].find(name); found != m_partsByName[key].end())
                return found->second;
        }
        return -1;
    }

    worker::Job& m_job;
    const Document m_document;
    Scene m_parts;
    Materials m_materials;
    std::map<Element, int> m_partsOfNodes;
    std::map<std::string_view, std::unordered_map<std::string_view, int>> m_partsByName; ///< By attribute, then value.
    std::vector<Link> m_links;
    std::vector<Shape> m_shapes;
    std::map<std::array<Element, 3>, int> m_shapeIndices;
    std::map<int, std::vector<Instance>> m_instances;
    std::map<std::vector<int>, int> m_meshes;
    std::multimap<Element, int> m_morphs;
};

} // namespace
} // namespace cgscene::collada

cgscene::Scene cgscene::worker::readCollada(Job& job) {
    return collada::Reader(job).read();
}
