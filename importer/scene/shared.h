#pragma once

#include "array.h"

namespace cgscene {

/// A container that is copied only when a shared one is edited, so that a copy of a scene costs nothing until it
/// changes. Reading is const; `edit()` gives the container itself, valid until this object is next copied.
template <class Container>
class Shared {
public:
    Shared() = default;
    Shared(Container values) : m_values(std::make_shared<Container>(std::move(values))) {}

    const Container& operator*() const {
        static const Container none;
        return m_values ? *m_values : none;
    }
    const Container* operator->() const { return &**this; }
    const auto& operator[](std::size_t index) const { return (*m_values)[index]; }
    int size() const { return m_values ? int(m_values->size()) : 0; }
    bool empty() const { return size() == 0; }
    auto begin() const { return (**this).begin(); }
    auto end() const { return (**this).end(); }

    Container& edit() {
        if (m_values.use_count() != 1)
            m_values = std::make_shared<Container>(**this);
        return *m_values;
    }
    /// True only if neither has been edited since one was copied from the other.
    bool sharesDataWith(const Shared& other) const { return m_values == other.m_values; }

private:
    std::shared_ptr<Container> m_values;
};

/// One value for each node.
template <class T>
using Column = Shared<Buffer<T>>;

/// Resources that nodes refer to by index.
template <class T>
using Table = Shared<std::vector<T>>;

} // namespace cgscene
