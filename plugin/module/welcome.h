#pragma once

#include <QString>

#include <functional>

class QWidget;

namespace cgscene {

/// What the window shows while it has no scene: how to get one, and the recent files.
QWidget* makeWelcomePage(const std::function<void()>& browse, const std::function<void(const QString&)>& open);

} // namespace cgscene
