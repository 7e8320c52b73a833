#pragma once

#include "document.h"
#include "worker/common/looks.h"

namespace cgscene::collada {

/// Turns <material> elements into the scene's materials when they are first used.
class Materials {
public:
    Materials(const Document& document, Scene& scene, worker::Job& job)
        : m_document(document), m_job(job), m_looks(scene, job) {}

    /// The <instance_material> elements of an <instance_geometry> or <instance_controller>, by their symbols.
    using Bindings = std::map<std::string_view, Element>;
    static Bindings bindingsOf(Element instance);

    /// For a primitive's material symbol. `uvSets` are the `set` numbers of its texture coordinates. -1 if it has none.
    int materialFor(const Bindings& bindings, std::string_view symbol, std::span<const int> uvSets);

private:
    class Converter;
    /// The sets that an effect's names for texture coordinates stand for, where that is not the first.
    using UvSets = std::map<std::string_view, int>;

    const Document& m_document;
    worker::Job& m_job;
    worker::Looks m_looks;
    std::map<std::pair<Element, UvSets>, int> m_known;
    std::map<Element, Image> m_images;
};

} // namespace cgscene::collada
