#pragma once

#include "formats/exporter.h"

#include <cgscene/document.h>

/// Our own types as the SDK's plain Qt ones. fromsdk.h has the way back.
namespace cgscene {

sdk::Report toReport(const Diagnostics& diagnostics);
sdk::Report toReport(const Exported& exported);

QString toSdk(const std::string& text);
sdk::Matrix toSdk(const Affine& affine);
std::optional<sdk::Box> toSdk(const Box& box);
QList<QVector2D> toSdk(const Array<glm::vec2>& uvs);
sdk::Influences toSdk(const Influences& set);
sdk::MorphTarget toSdk(const MorphTarget& target);
sdk::Primitive toSdk(const Primitive& primitive);
sdk::Mesh toSdk(const MeshPtr& mesh);
sdk::Material toSdk(const Material& material);
sdk::Image toSdk(const Image& image);
sdk::Camera toSdk(const Lens& lens);
sdk::Light toSdk(const Light& light);
sdk::Skin toSdk(const Skin& skin);
sdk::Channel toSdk(const Channel& channel);
sdk::Clip toSdk(const Animation& animation);
sdk::Node toSdk(const Scene& scene, int node);
/// On the cores of the current arena.
sdk::Scene toSdk(const Scene& scene);

template <class To, class Values>
QList<To> listToSdk(const Values& values) {
    QList<To> list;
    if (!values.empty())
        list.reserve(qsizetype(values.size()));
    for (const auto& value : values)
        list.append(toSdk(value));
    return list;
}

/// The textures of a material of the SDK, in the order of `Material::Slot`.
inline constexpr std::array<sdk::Texture sdk::Material::*, Material::SlotCount> sdkTextures{
    &sdk::Material::baseColorMap, &sdk::Material::metallicRoughnessMap, &sdk::Material::normalMap,
    &sdk::Material::occlusionMap, &sdk::Material::emissiveMap};

} // namespace cgscene
