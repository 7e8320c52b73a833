#include "sdktypes.h"

#include "widgets/display.h"
#include "widgets/task.h"

#include <bit>

namespace cgscene {
namespace {

/// Qt's vectors are plain floats, as glm's are.
template <class To, class From>
QList<To> copied(const Array<From>& values) {
    QList<To> list(qsizetype(values.size()));
    std::transform(values.begin(), values.end(), list.begin(),
                   [](const From& value) { return std::bit_cast<To>(value); });
    return list;
}

sdk::Matrix toSdk(const Affine& affine) {
    sdk::Matrix matrix;
    for (int column = 0; column < 4; ++column) {
        for (int row = 0; row < 3; ++row)
            matrix(row, column) = affine[column][row];
    }
    return matrix;
}

std::optional<sdk::Box> toSdk(const Box& box) {
    if (box.empty())
        return std::nullopt;
    return sdk::Box{{box.min.x, box.min.y, box.min.z}, {box.max.x, box.max.y, box.max.z}};
}

sdk::Mesh toSdk(const MeshPtr& mesh) {
    if (!mesh)
        return {};
    sdk::Mesh result{toQt(mesh->name())};
    for (const Primitive& primitive : mesh->primitives()) {
        sdk::Primitive part{.positions = copied<QVector3D>(primitive.positions),
                            .indices = copied<quint32>(primitive.indices),
                            .normals = copied<QVector3D>(primitive.normals),
                            .tangents = copied<QVector4D>(primitive.tangents),
                            .colors = copied<QVector4D>(primitive.colors),
                            .topology = sdk::Primitive::Topology(primitive.topology),
                            .material = primitive.material};
        for (const Array<glm::vec2>& set : primitive.uvs)
            part.uvs.append(copied<QVector2D>(set));
        result.primitives.append(part);
    }
    return result;
}

sdk::Material toSdk(const Material& material) {
    sdk::Material result{.name = toQt(material.name),
                         .baseColor = std::bit_cast<QVector4D>(material.baseColor),
                         .metallic = material.metallic,
                         .roughness = material.roughness,
                         .emissive = std::bit_cast<QVector3D>(material.emissive),
                         .alphaMode = sdk::Material::AlphaMode(material.alphaMode),
                         .alphaCutoff = material.alphaCutoff,
                         .transmission = material.transmission,
                         .doubleSided = material.doubleSided,
                         .unlit = material.unlit};
    for (int slot = 0; slot < Material::SlotCount; ++slot) {
        const Texture& texture = material.textures[slot];
        result.*sdkTextures[slot] = {.image = texture.image,
                                     .uvSet = texture.uvSet,
                                     .wrapU = sdk::Texture::Wrap(texture.wrapU),
                                     .wrapV = sdk::Texture::Wrap(texture.wrapV),
                                     .nearest = texture.nearest,
                                     .offset = {texture.offset.x, texture.offset.y},
                                     .scale = {texture.scale.x, texture.scale.y},
                                     .rotation = texture.rotation,
                                     .strength = texture.strength};
    }
    return result;
}

sdk::Image toSdk(const Image& image) {
    return {toQt(image.name.empty() ? image.path : image.name),
            QByteArray(image.encoded.data(), qsizetype(image.encoded.size())), toQImage(image.pixels)};
}

template <class Values>
auto listToSdk(const Values& values) {
    QList<decltype(toSdk(*values.begin()))> list;
    list.reserve(qsizetype(values.size()));
    for (const auto& value : values)
        list.append(toSdk(value));
    return list;
}

class EvaluationSnapshot : public sdk::Snapshot {
public:
    explicit EvaluationSnapshot(EvaluationPtr evaluation) : m_evaluation(std::move(evaluation)) {}

    int nodeCount() const override { return m_evaluation->nodeCount(); }

    sdk::Node node(int node) const override {
        if (!has(node))
            return {};
        const Scene& scene = m_evaluation->scene();
        return {toQt(scene.names[node]), scene.parents[node], scene.meshIndices[node],
                toSdk(scene.locals[node].affine()), QByteArray::fromStdString(scene.attachmentsOf(node).properties)};
    }

    sdk::Matrix world(int node) const override { return has(node) ? toSdk(m_evaluation->world(node)) : sdk::Matrix(); }

    std::optional<sdk::Box> instanceBox(int node) const override {
        return toSdk(has(node) ? m_evaluation->instanceBox(node) : Box());
    }

    std::optional<sdk::Box> subtreeBox(int node) const override {
        return toSdk(has(node) ? m_evaluation->subtreeBox(node) : Box());
    }

    std::optional<sdk::Box> tightBox(int node) const override {
        Box box;
        if (has(node))
            inArena([&] { box = m_evaluation->tightBox(node); });
        return toSdk(box);
    }

    sdk::Mesh drawnMesh(int node) const override {
        return toSdk(has(node) ? m_evaluation->drawing(node).mesh : nullptr);
    }

    QList<sdk::Matrix> placements(int node) const override {
        if (!has(node) || !m_evaluation->drawing(node).mesh)
            return {};
        return listToSdk(m_evaluation->drawing(node).placements);
    }

    sdk::Scene toScene() const override {
        const Scene& scene = m_evaluation->scene();
        sdk::Scene result{{}, listToSdk(scene.meshes), listToSdk(scene.materials), listToSdk(scene.images)};
        result.nodes.reserve(nodeCount());
        for (int index = 0; index < nodeCount(); ++index)
            result.nodes.append(node(index));
        return result;
    }

private:
    bool has(int node) const { return node >= 0 && node < nodeCount(); }

    EvaluationPtr m_evaluation;
};

} // namespace

sdk::SnapshotPtr makeSnapshot(EvaluationPtr evaluation) {
    return evaluation ? std::make_shared<EvaluationSnapshot>(std::move(evaluation)) : nullptr;
}

sdk::Report toReport(const Diagnostics& diagnostics) {
    sdk::Report report{.ok = !hasErrors(diagnostics)};
    for (const Diagnostic& diagnostic : diagnostics) {
        report.diagnostics.append({sdk::Diagnostic::Severity(diagnostic.severity), toQt(codeName(diagnostic.code)),
                                   toQt(diagnostic.message), QList(diagnostic.nodes.begin(), diagnostic.nodes.end()),
                                   diagnostic.line});
    }
    return report;
}

sdk::Report toReport(const Exported& exported) {
    sdk::Report report = toReport(exported.diagnostics);
    report.verified = exported.verified;
    for (const Loss& loss : exported.losses)
        report.losses.append({toQt(loss.what), loss.count, toQt(loss.message)});
    return report;
}

} // namespace cgscene
