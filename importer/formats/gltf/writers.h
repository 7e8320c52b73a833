#pragma once

#include "document.h"

/// The parts of the glTF writer.
namespace cgscene::gltf {

/// Makes an image fit for the file.
using ImageFilter = Image (*)(const Image&);

/// Fills an empty document. Without a filter, images stay as they are, missing ones included.
void writeScene(const Scene& scene, ImageFilter filter, const Progress& progress, Document& document);

/// Changes a source's document to match the scene, and nothing else in it.
void patchScene(const Scene& scene, const Source& source, Document& document);

/// Brings the images that lie in files of their own along, and drops the missing ones.
void patchImages(const Scene& scene, const Source& source, Document& document);

/// Takes meshes out of a source's document, and gathers what is left of its buffers into one.
void repack(const Source& source, std::span<const int> deletedMeshes, Document& document);

/// Writes materials, and the textures and images that they use, as they are asked for.
class MaterialWriter {
public:
    MaterialWriter(const Scene& scene, ImageFilter filter, Document& document);
    /// The document's index for one of the scene's materials.
    int indexOf(int material);

private:
    void writeTexture(JsonWriter& json, std::string_view key, const Texture& texture,
                      std::string_view strengthKey = {});
    int textureIndex(const Texture& texture);

    const Scene& m_scene;
    ImageFilter m_filter;
    Document& m_document;
    std::map<int, int> m_materials;
    std::map<int, std::pair<int, std::string>> m_images; ///< The index and MIME type as written.
    std::map<std::tuple<int, Wrap, Wrap, bool>, int> m_textures;
};

/// The image in a type that glTF or one of its extensions allows, if it can be decoded.
Image asGltfImage(const Image& image);

std::string meshJson(const Mesh& mesh, bool skinned, const Scene& scene, MaterialWriter& materials, Document& document);
std::string lensJson(const Lens& lens);
std::string lightJson(const Light& light);
std::string samplerJson(const Channel& channel, int targetCount, Document& document);
std::string channelJson(const Channel& channel, int sampler, int node);
/// As parts, unless it is sheared.
void writeTransform(JsonWriter& json, const Transform& local);
/// Both are left out if they are empty.
void writeNameAndExtras(JsonWriter& json, const std::string& name, const std::string& properties = {});

} // namespace cgscene::gltf
