#pragma once

#include "icons.h"

#include <QWidget>

#include <functional>

namespace cgscene {

/// Strips above the viewport that tell or ask something without stopping the work.
class Notices : public QWidget {
public:
    struct Answer {
        QString label;
        std::function<void()> act;
    };

    Notices();

    /// Takes the place of an earlier notice of the same topic.
    void post(const char* topic, Glyph glyph, const QString& text, const std::vector<Answer>& answers = {});
    void withdraw(const char* topic);
};

} // namespace cgscene
