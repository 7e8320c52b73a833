#include "fbxwriter.h"

#include "formats/flat/textfile.h"
#include "layout.h"

namespace cgscene {

using namespace fbxwriter;

void writeFbx(const WriteContext& context) {
    const Layout layout(context.evaluation);
    const Scene& scene = layout.scene;
    std::vector<Section> sections;
    // Gives each core sections of its own, with so many items in each.
    const auto addSections = [&](std::size_t count, std::size_t itemsEach, const Progress& progress,
                                 const std::function<void(Section&, int)>& add) {
        const std::size_t first = sections.size();
        sections.resize(first + (count + itemsEach - 1) / itemsEach);
        forEachPiece(sections.size() - first, progress, [&](std::size_t piece) {
            for (std::size_t item = piece * itemsEach; item < std::min(count, (piece + 1) * itemsEach); ++item)
                add(sections[first + piece], int(item));
        });
    };

    const std::vector<Affine> spaces = bindSpaces(layout);
    addSections(layout.geometries.size(), layout.geometries.size() / 256 + 1, context.progress.part(0, 0.5),
                [&](Section& out, int geometry) { addGeometry(out, layout, geometry, spaces[geometry]); });
    addSections(scene.nodeCount(), 1024, context.progress.part(0.5, 0.7),
                [&](Section& out, int node) { addModel(out, layout, node); });
    addMaterials(sections.emplace_back(), layout);

    // Takes are told apart by name.
    UniqueNames names;
    std::vector<Take> takes;
    for (int clip = 0; clip < scene.animations.size(); ++clip) {
        const std::string& name = scene.animations[clip].name;
        const double share = 0.2 / scene.animations.size();
        takes.push_back(addTake(sections, layout, clip, names.claim(name.empty() ? "Take" : name),
                                context.progress.part(0.7 + share * clip, 0.7 + share * (clip + 1))));
    }
    writeDocument(context, sections, takes);
}

} // namespace cgscene
