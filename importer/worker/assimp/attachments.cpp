#include "attachments.h"

#include "primitives.h"
#include "worker/common/customproperties.h"
#include "worker/common/placement.h"

#include <assimp/scene.h>

namespace cgscene::worker {
namespace {

template <class AiKey, class Values>
void addChannel(Animation& animation, Channel channel, std::span<const AiKey> keys, double ticksPerSecond,
                Values values) {
    std::vector<float> times, numbers;
    for (const AiKey& key : keys) {
        times.push_back(key.mTime / ticksPerSecond);
        for (const float number : values(key.mValue))
            numbers.push_back(number);
    }
    channel.times = std::move(times);
    channel.values = std::move(numbers);
    animation.channels.push_back(std::move(channel));
}

} // namespace

std::string propertiesOf(const aiMetadata* metadata) {
    CustomProperties properties;
    for (unsigned i = 0; metadata && i < metadata->mNumProperties; ++i) {
        const void* data = metadata->mValues[i].mData;
        const auto set = [&](PropertyValue value) { properties[metadata->mKeys[i].C_Str()] = std::move(value); };
        const aiMetadataType type = data ? metadata->mValues[i].mType : AI_META_MAX;
        if (type == AI_BOOL)
            set(*static_cast<const bool*>(data));
        else if (type == AI_INT32)
            set(std::int64_t(*static_cast<const std::int32_t*>(data)));
        else if (type == AI_UINT64)
            set(std::int64_t(*static_cast<const std::uint64_t*>(data)));
        else if (type == AI_FLOAT)
            set(double(*static_cast<const float*>(data)));
        else if (type == AI_DOUBLE)
            set(*static_cast<const double*>(data));
        else if (type == AI_AISTRING)
            set(std::string(static_cast<const aiString*>(data)->C_Str()));
        else if (const auto* v = static_cast<const aiVector3D*>(data); type == AI_AIVECTOR3D)
            set(std::vector<double>{v->x, v->y, v->z});
    }
    return toJson(properties);
}

Animation animationOf(const aiAnimation& clip, const NodeNamed& nodeNamed) {
    const double rate = clip.mTicksPerSecond > 0 ? clip.mTicksPerSecond : 25;
    const auto xyz = [](const aiVector3D& v) { return std::array{v.x, v.y, v.z}; };
    const auto xyzw = [](const aiQuaternion& q) { return std::array{q.x, q.y, q.z, q.w}; };
    Animation animation{validUtf8(clip.mName.C_Str())};
    for (const aiNodeAnim* track : std::span(clip.mChannels, clip.mNumChannels)) {
        const int node = track ? nodeNamed(track->mNodeName) : -1;
        if (node < 0)
            continue;
        using enum Channel::Property;
        addChannel<aiVectorKey>(animation, {node, Translation}, {track->mPositionKeys, track->mNumPositionKeys}, rate,
                                xyz);
        addChannel<aiQuatKey>(animation, {node, Rotation}, {track->mRotationKeys, track->mNumRotationKeys}, rate, xyzw);
        addChannel<aiVectorKey>(animation, {node, Scale}, {track->mScalingKeys, track->mNumScalingKeys}, rate, xyz);
    }
    return animation;
}

void addLensesAndLights(Scene& scene, const aiScene& source, const NodeNamed& nodeNamed) {
    const auto nodeFor = [&](const aiString& name) {
        const int node = nodeNamed(name);
        return node >= 0 ? node : scene.addNode(validUtf8(name.C_Str()));
    };
    std::map<int, Affine> frames;
    for (const aiCamera* camera : std::span(source.mCameras, source.mNumCameras)) {
        const int node = nodeFor(camera->mName);
        const double aspect = camera->mAspect > 0 ? camera->mAspect : 16.0 / 9;
        const Lens lens{.name = scene.names[node],
                        .fovY = 2 * std::atan(std::tan(camera->mHorizontalFOV / 2) / aspect),
                        .aspect = camera->mAspect,
                        .nearDistance = camera->mClipPlaneNear,
                        .farDistance = camera->mClipPlaneFar};
        scene.attachments.edit()[node].lens = append(scene.lenses, lens);
        frames[node] = lookingAlong(vectorOf(camera->mPosition), vectorOf(camera->mLookAt), vectorOf(camera->mUp));
    }
    for (const aiLight* lamp : std::span(source.mLights, source.mNumLights)) {
        if (lamp->mType == aiLightSource_AMBIENT)
            continue;
        const int node = nodeFor(lamp->mName);
        const aiColor3D color = lamp->mColorDiffuse;
        const Light light{.name = scene.names[node],
                          .kind = lamp->mType == aiLightSource_DIRECTIONAL ? Light::Kind::Directional
                                  : lamp->mType == aiLightSource_SPOT      ? Light::Kind::Spot
                                                                           : Light::Kind::Point,
                          .color = {color.r, color.g, color.b},
                          .innerAngle = lamp->mAngleInnerCone / 2,
                          .outerAngle = lamp->mAngleOuterCone / 2};
        scene.attachments.edit()[node].light = append(scene.lights, light);
        frames.emplace(node, lookingAlong(vectorOf(lamp->mPosition), vectorOf(lamp->mDirection), {0, 1, 0}));
    }
    aim(scene, frames);
}

} // namespace cgscene::worker
