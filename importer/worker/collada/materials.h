#pragma once

#include "document.h"
#include "worker/common/looks.h"

namespace cgscene::collada {

/// Turns <material> elements into the scene's materials when they are first used.
class Materials {
public:
    Materials(const Document& document, Scene& scene, worker::Job& job)
        : m_document(document), m_job(job), m_looks(scene, job) {}

    /// For a primitive's material symbol, as an <instance_geometry> or <instance_controller> binds it. `uvSets` are the
    /// `set` numbers of the primitive's texture coordinates. -1 if it has none.
    int materialFor(Element instance, const std::string& symbol, std::span<const int> uvSets);

private:
    class Converter;

    const Document& m_document;
    worker::Job& m_job;
    worker::Looks m_looks;
    std::map<Element, int> m_known;
    std::map<Element, Image> m_images;
};

} // namespace cgscene::collada
