#pragma once

#include "support/paths.h"

#include <QColor>
#include <QWidget>

#include <cgscene/document.h>

class QAbstractItemView;

namespace cgscene::sdk {
class Plugin;
}

/// A host for tests. It reaches the plugin as any host does, and works the window by mouse and keys.
namespace cgscene::test {

/// Call before the application is made: settings then go to a folder that is removed on exit.
void isolateSettings();
void forgetSettings();

sdk::Plugin& plugin();

QString qt(const Path& path);
QString caseFile(std::string_view relative);
QByteArray contentOf(const QString& file);

constexpr QRgb red = 0xffff0000, blue = 0xff0000ff;

/// "Pair", with unlit cubes of side 1 below it: "Red" at x = -2 and "Blue" at x = 2. Then an empty group, "Shelf".
sdk::Scene twoCubes();
/// Nodes "Node 0" and so on, each a cube with `fanOut` children.
sdk::Scene cubeTree(int nodeCount, int fanOut);

int nodeNamed(const sdk::Snapshot& scene, const QString& name);
QVector3D originOf(const sdk::Snapshot& scene, const QString& name);

/// Whether it came true within a generous time, with events processed meanwhile.
bool eventually(const std::function<bool()>& condition);

/// Has the next modal dialog worked by `answer`, from within that dialog's own event loop.
void onNextDialog(const std::function<void(QWidget& dialog)>& answer);
void answerFileDialog(const QString& path);
/// Clicks the visible button whose text starts so. False if there is none.
bool clickButton(QWidget& within, const QString& text);
void typeInto(QWidget* field, const QString& text);
void drag(QWidget* widget, const QPoint& from, const QPoint& to, Qt::MouseButton button = Qt::LeftButton,
          Qt::KeyboardModifiers modifiers = {});
void turnWheel(QWidget* widget, const QPoint& place, int notches);
QStringList column(const QAbstractItemView* view, int column = 0, int role = Qt::DisplayRole);

/// A document with its workbench on the screen.
struct Host {
    Host();
    explicit Host(const sdk::Scene& scene);
    explicit Host(const QString& file);

    template <class T = QWidget>
    T* find(const char* name) const {
        return window->findChild<T*>(QLatin1String(name));
    }
    sdk::SnapshotPtr scene() const { return document->snapshot(); }
    QStringList selectedNames() const;
    void select(const QString& name) const;
    /// To whichever widget has the focus.
    void press(QKeyCombination key) const;
    void trigger(const char* action) const;
    /// Empty if there is no such notice.
    QString notice(const char* topic) const;

    /// The viewport, once it is final.
    QImage picture() const;
    /// Around the pixels of that colour, the compass aside.
    QRect placeOf(QRgb color) const;
    QStringList rows() const;
    /// In the outliner's viewport.
    QPoint rowPlace(const QString& name, int column = 0) const;

    std::unique_ptr<sdk::Document> document;
    QWidget* window;
    QWidget* viewport;
    QAbstractItemView* outline;
};

} // namespace cgscene::test
