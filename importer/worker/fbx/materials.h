#pragma once

#include "formats/fbx/document.h"
#include "worker/common/looks.h"

namespace cgscene::fbx {

/// Turns Material objects into the scene's materials when they are first used. Besides Lambert and Phong it knows the
/// PBR materials of Maya (Stingray, Standard Surface) and 3ds Max (PBR, Physical).
class Materials {
public:
    Materials(const Document& document, Scene& scene, worker::Job& job);

    /// The geometry says what the names of texture coordinates mean, so geometries that number them differently
    /// get a material each.
    int materialFor(const Object& material, const Object& geometry, bool doubleSided);

private:
    class Converter;

    worker::Looks m_looks;
    bool m_followsBlender;
    bool m_isOurs;
    std::map<std::tuple<const Object*, bool, std::vector<int>>, int> m_known; ///< By source, sides and sets.
    std::map<std::string, const Object*> m_videosWithContent;                 ///< By file name.
    std::map<const Object*, Bytes> m_contents;
};

/// The properties that the artist added, as JSON text.
std::string userProperties(const Object& object);

} // namespace cgscene::fbx
