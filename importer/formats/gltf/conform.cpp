#include "conform.h"

#include "scene/pose.h"

#include <algorithm>
#include <cmath>

namespace cgscene::gltf {
namespace {

/// The same array if all its values are `right`, so that good data is not copied.
template <class T, class Right, class Mend>
Array<T> mended(const Array<T>& values, Right right, Mend mend) {
    if (std::all_of(values.begin(), values.end(), right))
        return values;
    Buffer<T> result(values.size());
    for (std::size_t i = 0; i < values.size(); ++i)
        result[i] = right(values[i]) ? values[i] : mend(values[i], i);
    return result;
}

template <class T>
Array<T> finite(const Array<T>& values) {
    return mended(
               values.template as<float>(), [](float v) { return std::isfinite(v); },
               [](float, std::size_t) { return 0.0F; })
        .template as<T>();
}

bool isUnit(const auto& v) {
    return std::abs(glm::dot(v, v) - 1) < 1e-4F;
}

Array<glm::vec3> unitNormals(const Primitive& primitive) {
    std::vector<glm::vec3> ofFaces;
    return mended(
        primitive.normals, [](const glm::vec3& n) { return isUnit(n); },
        [&](const glm::vec3& normal, std::size_t vertex) {
            if (ofFaces.empty()) {
                ofFaces.assign(primitive.positions.size(), glm::vec3(0));
                for (std::size_t i = 0; primitive.topology == Topology::Triangles && i < primitive.indices.size();
                     ++i) {
                    const auto corner = [&](std::size_t k) {
                        return primitive.positions[primitive.indices[i - i % 3 + k]];
                    };
                    ofFaces[primitive.indices[i]] += glm::cross(corner(1) - corner(0), corner(2) - corner(0));
                }
            }
            return unitOr(normal, unitOr(ofFaces[vertex], glm::vec3(0, 1, 0)));
        });
}

std::vector<Influences> unitWeights(const std::vector<Influences>& sets, std::size_t vertexCount) {
    const std::size_t setCount = std::max<std::size_t>(sets.size(), 1);
    std::vector joints(setCount, Buffer<glm::u16vec4>(vertexCount, glm::u16vec4(0)));
    std::vector weights(setCount, Buffer<glm::vec4>(vertexCount, glm::vec4(0)));
    std::vector<std::pair<std::uint16_t, double>> pulls;
    for (std::size_t vertex = 0; vertex < vertexCount; ++vertex) {
        pulls.clear();
        double total = 0;
        for (std::size_t slot = 0; slot < 4 * sets.size(); ++slot) {
            const std::uint16_t joint = sets[slot / 4].joints[vertex][int(slot % 4)];
            const float weight = sets[slot / 4].weights[vertex][int(slot % 4)];
            if (!(weight > 0 && std::isfinite(weight)))
                continue;
            const auto same = std::ranges::find(pulls, joint, &std::pair<std::uint16_t, double>::first);
            (same == pulls.end() ? pulls.emplace_back(joint, 0) : *same).second += weight;
            total += weight;
        }
        if (pulls.empty())
            pulls.emplace_back(0, total = 1);
        for (std::size_t slot = 0; slot < pulls.size(); ++slot) {
            joints[slot / 4][vertex][int(slot % 4)] = pulls[slot].first;
            weights[slot / 4][vertex][int(slot % 4)] = float(pulls[slot].second / total);
        }
    }
    std::vector<Influences> result;
    for (std::size_t set = 0; set < setCount; ++set)
        result.push_back({std::move(joints[set]), std::move(weights[set])});
    return result;
}

/// The same motion from time 0 on, with one key there in place of all the earlier ones.
Channel cutAtZero(const Channel& channel) {
    const float* kept = std::ranges::upper_bound(channel.times, 0.0F);
    const std::vector<double> start = sample(channel, 0);
    std::vector<float> times{0}, values(start.begin(), start.end());
    if (channel.interpolation == Channel::Interpolation::CubicSpline) {
        const double moment = kept == channel.times.end() ? 1 : 1e-6 * *kept;
        const std::vector<double> later = sample(channel, moment);
        values.insert(values.begin(), start.size(), 0);
        for (std::size_t i = 0; i < start.size(); ++i)
            values.push_back(float((later[i] - start[i]) / moment));
    }
    const std::size_t keyLength = values.size();
    times.insert(times.end(), kept, channel.times.end());
    values.insert(values.end(), channel.values.end() - (times.size() - 1) * keyLength, channel.values.end());
    return {channel.node, channel.property, channel.interpolation, std::move(times), std::move(values)};
}

} // namespace

Primitive conforming(Primitive primitive, bool skinned) {
    primitive.normals = unitNormals(primitive);
    primitive.tangents = mended(
        primitive.normals.empty() ? Array<glm::vec4>() : primitive.tangents,
        [](const glm::vec4& t) { return isUnit(glm::vec3(t)) && std::abs(t.w) == 1; },
        [](const glm::vec4& t, std::size_t) {
            return glm::vec4(unitOr(glm::vec3(t), glm::vec3(1, 0, 0)), t.w < 0 ? -1 : 1);
        });
    primitive.colors = mended(
                           primitive.colors.as<float>(), [](float c) { return c >= 0 && c <= 1; },
                           [](float c, std::size_t) { return c > 1 ? 1.0F : 0.0F; })
                           .as<glm::vec4>();
    for (Array<glm::vec2>& uvs : primitive.uvs)
        uvs = finite(uvs);
    for (MorphTarget& target : primitive.targets)
        target = {finite(target.positions), primitive.normals.empty() ? Array<glm::vec3>() : finite(target.normals)};
    primitive.influences =
        skinned ? unitWeights(primitive.influences, primitive.positions.size()) : std::vector<Influences>();
    return primitive;
}

Channel conforming(const Channel& given, int targetCount) {
    const Channel channel = given.times[0] < 0 ? cutAtZero(given) : given;
    Channel result = channel;
    const bool spline = channel.interpolation == Channel::Interpolation::CubicSpline;
    if (spline && channel.times.size() == 1) {
        result.interpolation = Channel::Interpolation::Step;
        result.values = channel.values.slice(channel.values.size() / 3, channel.values.size() / 3);
    }
    if (std::ranges::adjacent_find(channel.times, std::greater_equal()) != channel.times.end()) {
        std::vector<float> times;
        for (const float time : channel.times)
            times.push_back(std::max(time, times.empty() ? 0 : times.back() + std::max(times.back(), 1.0F) * 1e-6F));
        result.times = std::move(times);
    }
    result.values = finite(result.values);
    const std::size_t rows =
        result.times.size() * (result.interpolation == Channel::Interpolation::CubicSpline ? 3 : 1);
    if (channel.property == Channel::Property::Rotation) {
        result.values = mended(
                            result.values.as<glm::vec4>(), [](const glm::vec4& q) { return isUnit(q); },
                            [&](const glm::vec4& q, std::size_t row) {
                                const bool isTangent = rows > result.times.size() && row % 3 != 1;
                                return isTangent ? q : unitOr(q, glm::vec4(0, 0, 0, 1));
                            })
                            .as<float>();
    }
    if (const std::size_t width = result.values.size() / rows;
        channel.property == Channel::Property::Weights && int(width) != targetCount) {
        std::vector<float> weights(rows * targetCount);
        for (std::size_t row = 0; row < rows; ++row)
            std::copy_n(result.values.data() + row * width, std::min<std::size_t>(width, targetCount),
                        weights.begin() + std::ptrdiff_t(row * targetCount));
        result.values = std::move(weights);
    }
    return result;
}

} // namespace cgscene::gltf
