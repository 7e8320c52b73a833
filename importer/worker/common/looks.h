#pragma once

#include "worker/job.h"

/// What the readers share in turning older material models into ours.
namespace cgscene::worker {

/// Adds materials and their images to a scene, each image once.
class Looks {
public:
    Looks(Scene& scene, Job& job) : m_scene(scene), m_job(job) {}

    /// Returns the index of an image that has a path to look up or, if it is embedded, its content.
    int addImage(const Image& image);
    /// For the next material to be added. Of `placement`, only the coordinates count.
    void addLooseMap(LooseMap::Kind kind, Image image, const Texture& placement);
    /// Brings the factors into their ranges, and blends the material if it is not opaque.
    int addMaterial(Material material);

private:
    Scene& m_scene;
    Job& m_job;
    std::map<std::pair<std::string, const char*>, int> m_images; ///< By path and by where the content lies.
};

/// An image that the importer will look up.
Image imageAt(std::string_view path);

/// Sets a texture's transform from one on coordinates that start at the bottom left: scale, turn, then offset.
void placeFromBottomLeft(Texture& texture, glm::dvec2 offset, glm::dvec2 scale, double radians);

/// From the exponent of a Phong highlight, as Blender relates the two.
float roughnessFromShininess(double shininess);

/// Whether a program of this name bends FBX and COLLADA as Blender does. Above all, it writes metalness as
/// reflectivity, which for others is a mirror coat that every material has by default.
bool followsBlender(std::string_view program);

bool isOurs(std::string_view program);

glm::vec4 linearFromSrgb(const glm::vec4& color);

} // namespace cgscene::worker
