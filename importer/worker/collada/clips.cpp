#include "clips.h"

#include "transforms.h"
#include "worker/common/curves.h"

#include <algorithm>

namespace cgscene::collada {
namespace {

using worker::Curve;
using worker::Key;

/// A curve for each number that the sampler gives.
std::vector<Curve> curvesOf(const Document& document, Element sampler, double start) {
    const Buffer<double> times = numbersOfSource(document.input(sampler, "INPUT"));
    const Buffer<double> values = numbersOfSource(document.input(sampler, "OUTPUT"));
    const Buffer<double> arriving = numbersOfSource(document.input(sampler, "IN_TANGENT"));
    const Buffer<double> leaving = numbersOfSource(document.input(sampler, "OUT_TANGENT"));
    const std::vector<std::string_view> shapes = namesOfSource(document.input(sampler, "INTERPOLATION"));
    if (times.empty())
        return {};
    if (values.size() % times.size() != 0)
        fail(Code::Malformed, tr("The animation \"{}\" has {} times for {} values.", attributeOf(sampler, "id"),
                                 times.size(), values.size()));
    const std::size_t width = values.size() / times.size();
    const bool hasHandles = arriving.size() == 2 * values.size() && leaving.size() == arriving.size();
    std::vector<Curve> curves;
    for (std::size_t member = 0; member < width; ++member) {
        std::vector<Key> keys;
        keys.reserve(times.size());
        for (std::size_t i = 0; i < times.size(); ++i) {
            const std::size_t at = i * width + member, next = at + width;
            Key& key = keys.emplace_back(Key{.time = float(times[i] - start), .value = values[at]});
            const std::string_view shape = i < shapes.size() ? shapes[i] : "";
            key.shape = shape == "STEP" ? Key::Shape::Step : Key::Shape::Linear;
            if (shape == "BEZIER" && hasHandles && i + 1 < times.size()) {
                key.shape = Key::Shape::Bezier;
                key.leaving = {leaving[2 * at] - times[i], leaving[2 * at + 1] - values[at]};
                key.arriving = {arriving[2 * next] - times[i + 1], arriving[2 * next + 1] - values[next]};
            }
        }
        curves.emplace_back(std::move(keys));
    }
    return curves;
}

/// A channel's target: "id/sid", then ".X", "(3)" or "(0)(3)" for one of the numbers.
struct Target {
    explicit Target(std::string_view path) {
        const std::size_t slash = path.rfind('/');
        const std::size_t end = slash == path.npos ? path.find('(') : path.find_first_of(".(", slash);
        id = path.substr(0, std::min(path.find('/'), end));
        sid = slash == path.npos ? "" : path.substr(slash + 1, end - slash - 1);
        const std::string member(end == path.npos ? "" : path.substr(end));
        if (member.starts_with('(')) {
            const std::size_t second = member.find('(', 1);
            firstNumber =
                std::atoi(&member[1]) + (second == member.npos ? 0 : 4 * std::size_t(std::atoi(&member[second + 1])));
        } else {
            firstNumber = member == ".ANGLE" ? 3 : member == ".Z" ? 2 : member == ".Y";
        }
    }

    std::string_view id, sid;
    std::size_t firstNumber = 0;
};

class Clip {
public:
    Clip(const Document& document, Element clip, worker::Job& job)
        : m_document(document), m_job(job), m_start(worker::attributeOr(clip, "start", 0.0)),
          m_length(worker::attributeOr(clip, "end", 0.0) - m_start) {}

    void addChannelsBelow(Element owner) {
        for (const Element channel : worker::descendants(owner, "channel")) {
            const Target target(attributeOf(channel, "target"));
            const Element sampler = m_document.find("sampler", attributeOf(channel, "source"));
            if (sampler && !driveStep(target, sampler) && !driveWeights(target, sampler))
                m_job.note(Code::IgnoredData,
                           tr("Animation of \"{}\" is left out.", target.sid.empty() ? target.id : target.sid));
        }
    }

    std::vector<Channel> sample(const Scene& scene, const std::map<Element, int>& nodes,
                                const std::multimap<Element, int>& morphs) {
        const std::vector<std::pair<Element, std::vector<Drive>>> driven(m_drives.begin(), m_drives.end());
        std::vector<Channel> channels = worker::channelsOfAll(driven.size(), [&](std::size_t i) {
            return sampleNode(nodes.at(driven[i].first), stepsOf(m_document, driven[i].first), driven[i].second);
        });
        for (const auto& [morph, node] : morphs) {
            std::vector<float> times;
            for (const Curve& curve : m_weights[morph])
                curve.addTimes(times, worker::anyChange);
            const std::vector<float>& defaults = scene.meshes[scene.meshIndices[node]]->data().weights;
            channels.push_back(worker::sampleWeights(node, withinClip(times), m_weights[morph], defaults));
        }
        std::ranges::stable_sort(channels, {}, &Channel::node);
        return channels;
    }

private:
    /// A sampler that gives numbers of one of a node's steps.
    struct Drive {
        std::size_t step, firstNumber;
        Element sampler;
    };

    bool driveStep(const Target& target, Element sampler) {
        const Element node = m_document.find("node", target.id);
        const std::vector<Step> steps = stepsOf(m_document, node);
        const auto step =
            std::ranges::find(steps, target.sid, [](const Step& s) { return attributeOf(s.element, "sid"); });
        if (step == steps.end() || target.firstNumber >= step->count)
            return false;
        m_drives[node].push_back({std::size_t(step - steps.begin()), target.firstNumber, sampler});
        return true;
    }

    std::vector<Channel> sampleNode(int node, std::vector<Step> steps, const std::vector<Drive>& drives) const {
        std::vector<std::pair<double*, Curve>> numbers;
        std::vector<float> times;
        for (const Drive& drive : drives) {
            Step& step = steps[drive.step];
            std::size_t number = drive.firstNumber;
            for (Curve& curve : curvesOf(m_document, drive.sampler, m_start)) {
                if (number < step.count && !curve.empty()) {
                    const bool isAngle = nameOf(step.element) == "rotate" && number == 3;
                    curve.addTimes(times, isAngle ? worker::mostDegrees : worker::anyChange);
                    numbers.emplace_back(&step.numbers[number], std::move(curve));
                }
                ++number;
            }
        }
        return worker::sampleTransform(node, withinClip(std::move(times)), [&](double time) {
            for (const auto& [number, curve] : numbers)
                *number = curve.at(time);
            return decompose(Affine(matrixOf(steps)));
        });
    }

    bool driveWeights(const Target& target, Element sampler) {
        const Element source = m_document.find("source", target.id);
        const Element morph = source ? source.parent() : m_document.find("controller", target.id).child("morph");
        const std::size_t count = namesOfSource(m_document.input(morph.child("targets"), "MORPH_TARGET")).size();
        if (target.firstNumber >= count)
            return false;
        const std::vector<Curve> curves = curvesOf(m_document, sampler, m_start);
        m_weights[morph].resize(count);
        std::copy_n(curves.begin(), std::min(curves.size(), count - target.firstNumber),
                    &m_weights[morph][target.firstNumber]);
        return true;
    }

    std::vector<float> withinClip(std::vector<float> times) const {
        for (float& time : times)
            time = m_length > 0 ? std::clamp<float>(time, 0, m_length) : time;
        return times;
    }

    const Document& m_document;
    worker::Job& m_job;
    double m_start, m_length;
    std::map<Element, std::vector<Drive>> m_drives; ///< By node.
    std::map<Element, std::vector<Curve>> m_weights;
};

} // namespace

void readClips(Scene& scene, const Document& document, const std::map<Element, int>& nodes,
               const std::multimap<Element, int>& morphs, worker::Job& job) {
    for (const Element library : document.root().children("library_animation_clips")) {
        for (const Element element : library.children("animation_clip")) {
            Clip clip(document, element, job);
            for (const Element instance : element.children("instance_animation"))
                clip.addChannelsBelow(document.find("animation", attributeOf(instance, "url")));
            worker::addClip(scene, document.shownName(element), clip.sample(scene, nodes, morphs));
        }
    }
    if (!scene.animations.empty())
        return;
    Clip whole(document, {}, job);
    for (const Element library : document.root().children("library_animations"))
        whole.addChannelsBelow(library);
    worker::addClip(scene, "Animation", whole.sample(scene, nodes, morphs));
}

} // namespace cgscene::collada
