#include "formats/images.h"
#include "schema.h"
#include "writers.h"

#include <set>

namespace cgscene::gltf {
namespace {

/// Takes the uses of some textures out of a material, whichever extension they are in.
void removeTextureUses(JsonEdit& material, const std::set<std::int64_t>& textures) {
    for (std::vector<JsonEdit*> pending{&material}; !pending.empty();) {
        std::vector<JsonEdit>& members = pending.back()->children();
        pending.pop_back();
        std::erase_if(members, [&](const JsonEdit& member) {
            return member.key().ends_with("Texture") && textures.contains(JsonEdit(member).integerAt("index"));
        });
        for (JsonEdit& member : members) {
            if (member.key() != "extras")
                pending.push_back(&member);
        }
    }
}

/// Returns whether the texture is left without any image.
bool removeImageUses(JsonEdit& texture, const std::set<std::int64_t>& images) {
    const auto usesOne = [&](JsonEdit& owner) { return images.contains(owner.integerAt("source")); };
    bool changed = usesOne(texture);
    if (changed)
        texture.remove("source");
    if (JsonEdit* extensions = texture.find("extensions"))
        changed |= std::erase_if(extensions->children(), usesOne) > 0;
    return changed && !texture.find("source") && texture.childrenOf("extensions").empty();
}

void dropImages(const std::set<std::int64_t>& images, Document& document) {
    JsonEdit& root = document.root();
    std::set<std::int64_t> textures;
    for (int index = 0; JsonEdit & texture : root.childrenOf("textures")) {
        if (removeImageUses(texture, images))
            textures.insert(index);
        ++index;
    }
    for (JsonEdit& material : root.childrenOf("materials"))
        removeTextureUses(material, textures);

    // Those that cannot go without renumbering the ones behind them stay as one white pixel.
    while (images.contains(std::ssize(root.childrenOf("images")) - 1))
        root["images"].children().pop_back();
    const std::span<JsonEdit> elements = root.childrenOf("images");
    for (const std::int64_t index : images) {
        if (index < std::ssize(elements)) {
            elements[index].setRaw("{}");
            document.placeImage({"dropped", {}, "image/png", encodePng({1, 1, {glm::u8vec4(255)}})}, elements[index]);
        }
    }
    if (elements.empty())
        root.remove("images");
}

} // namespace

Image asGltfImage(const Image& image) {
    return extensionFor(image.mimeType) ? image : asPngOrJpeg(image);
}

void patchImages(const Scene& scene, const Source& source, Document& document) {
    std::set<std::int64_t> missing;
    for (int index = 0; index < source.original.images.size(); ++index) {
        if (scene.images[index].missing())
            missing.insert(index);
        else if (!source.original.images[index].path.empty())
            document.placeImage(asGltfImage(scene.images[index]), document.root()["images"].children()[index]);
    }
    if (!missing.empty())
        dropImages(missing, document);
}

} // namespace cgscene::gltf
