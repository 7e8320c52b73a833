#include "host.h"

#include <QAbstractButton>
#include <QAbstractItemView>
#include <QAction>
#include <QApplication>
#include <QDialog>
#include <QLabel>
#include <QLineEdit>
#include <QSettings>
#include <QTest>
#include <QTimer>

#include <cgscene/plugin.h>

namespace cgscene::test {
namespace {

sdk::Mesh cubeMesh(int material) {
    sdk::Primitive cube{.material = material};
    for (int corner = 0; corner < 8; ++corner)
        cube.positions.append(QVector3D(corner & 1, (corner >> 1) & 1, (corner >> 2) & 1) - QVector3D(0.5, 0.5, 0.5));
    cube.indices = {0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6, 0, 1, 5, 0, 5, 4,
                    2, 6, 7, 2, 7, 3, 0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5};
    return {"Cube", {cube}};
}

} // namespace

void isolateSettings() {
    static const QTemporaryDir home;
    for (const char* variable : {"XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME", "XDG_RUNTIME_DIR"})
        qputenv(variable, home.path().toLocal8Bit());
    QSettings::setPath(QSettings::IniFormat, QSettings::UserScope, home.path());
}

void forgetSettings() {
    QSettings(QSettings::IniFormat, QSettings::UserScope, "cgscene", "cgscene").clear();
}

sdk::Plugin& plugin() {
    static const sdk::LoadedPlugin loaded = sdk::loadPlugin();
    if (!loaded.plugin)
        qFatal("%s", qPrintable(loaded.error));
    return *loaded.plugin;
}

QString qt(const Path& path) {
    return QString::fromStdString(path.string());
}

QString caseFile(std::string_view relative) {
    return qt(sourcePath("tests/cases") / relative);
}

QByteArray contentOf(const QString& file) {
    QFile input(file);
    return input.open(QIODevice::ReadOnly) ? input.readAll() : QByteArray();
}

sdk::Scene twoCubes() {
    sdk::Scene scene;
    scene.materials = {{.name = "Red paint", .baseColor = {1, 0, 0, 1}, .unlit = true},
                       {.name = "Blue paint", .baseColor = {0, 0, 1, 1}, .unlit = true}};
    scene.meshes = {cubeMesh(0), cubeMesh(1)};
    scene.nodes = {{"Pair"}, {"Red", 0, 0}, {"Blue", 0, 1}, {"Shelf"}};
    scene.nodes[1].local(0, 3) = -2;
    scene.nodes[2].local(0, 3) = 2;
    scene.nodes[3].local(1, 3) = 3;
    return scene;
}

sdk::Scene cubeTree(int nodeCount, int fanOut) {
    sdk::Scene scene{.meshes = {cubeMesh(-1)}};
    const auto place = [](int node) {
        const int row = node / 100 % 100, layer = node / 10000;
        return QVector3D(node % 100, layer, row) * 1.5F;
    };
    for (int node = 0; node < nodeCount; ++node) {
        const int parent = node == 0 ? -1 : (node - 1) / fanOut;
        sdk::Node& added = scene.nodes.emplace_back(sdk::Node{QString("Node %1").arg(node), parent, 0});
        for (int axis = 0; axis < 3; ++axis)
            added.local(axis, 3) = (place(node) - place(std::max(parent, 0)))[axis];
    }
    return scene;
}

int nodeNamed(const sdk::Snapshot& scene, const QString& name) {
    for (int node = 0; node < scene.nodeCount(); ++node) {
        if (scene.node(node).name == name)
            return node;
    }
    return -1;
}

QVector3D originOf(const sdk::Snapshot& scene, const QString& name) {
    const sdk::Matrix world = scene.world(nodeNamed(scene, name));
    return {float(world(0, 3)), float(world(1, 3)), float(world(2, 3))};
}

bool eventually(const std::function<bool()>& condition) {
    return QTest::qWaitFor(condition, 60'000);
}

void onNextDialog(const std::function<void(QWidget&)>& answer) {
    auto* poll = new QTimer(qApp);
    QObject::connect(poll, &QTimer::timeout, [poll, answer, present = QPointer(QApplication::activeModalWidget())] {
        QWidget* dialog = QApplication::activeModalWidget();
        if (!dialog || dialog == present)
            return;
        poll->stop();
        const QPointer open(qobject_cast<QDialog*>(dialog));
        answer(*dialog);
        // A failed check must not leave the test waiting for the dialog.
        if (open && QTest::currentTestFailed())
            open->done(QDialog::Rejected);
        poll->deleteLater();
    });
    poll->start(5);
}

void answerFileDialog(const QString& path) {
    QVERIFY(eventually([] { return QApplication::activeModalWidget() != nullptr; }));
    auto* field = QApplication::activeModalWidget()->findChild<QLineEdit*>("fileNameEdit");
    QVERIFY(field);
    field->setText(path);
    QTest::keyClick(field, Qt::Key_Return);
}

bool clickButton(QWidget& within, const QString& text) {
    for (QAbstractButton* button : within.findChildren<QAbstractButton*>()) {
        if (button->isVisible() && button->isEnabled() && button->text().remove(u'&').startsWith(text)) {
            QTest::mouseClick(button, Qt::LeftButton);
            return true;
        }
    }
    return false;
}

void typeInto(QWidget* field, const QString& text) {
    field->setFocus();
    QTest::keyClick(field, Qt::Key_A, Qt::ControlModifier);
    QTest::keyClick(field, Qt::Key_Backspace);
    QTest::keyClicks(field, text);
}

void drag(QWidget* widget, const QPoint& from, const QPoint& to, Qt::MouseButton button,
          Qt::KeyboardModifiers modifiers) {
    QTest::mousePress(widget, button, modifiers, from);
    for (int step = 1; step <= 4; ++step) {
        const QPointF place = from + QPointF(to - from) * step / 4;
        QMouseEvent move(QEvent::MouseMove, place, widget->mapToGlobal(place), Qt::NoButton, button, modifiers);
        QApplication::sendEvent(widget, &move);
        QApplication::processEvents();
    }
    QTest::mouseRelease(widget, button, modifiers, to);
}

void turnWheel(QWidget* widget, const QPoint& place, int notches) {
    QWheelEvent turn(place, widget->mapToGlobal(place), {}, {0, 120 * notches}, {}, {}, Qt::NoScrollPhase, false);
    QApplication::sendEvent(widget, &turn);
}

QStringList column(const QAbstractItemView* view, int column, int role) {
    QStringList texts;
    for (int row = 0; row < view->model()->rowCount(); ++row)
        texts.append(view->model()->index(row, column).data(role).toString());
    return texts;
}

Host::Host()
    : document(plugin().createDocument()), window(document->createView()), viewport(find("viewport")),
      outline(find<QAbstractItemView>("outline")) {
    window->resize(1200, 640);
    window->show();
    QVERIFY(QTest::qWaitForWindowActive(window));
}

Host::Host(const sdk::Scene& scene) : Host() {
    QVERIFY(document->setScene(scene).ok);
    QApplication::processEvents();
}

Host::Host(const QString& file) : Host() {
    QVERIFY(document->open(file).result().ok);
    QVERIFY(scene());
    QApplication::processEvents();
}

QStringList Host::selectedNames() const {
    QStringList names;
    for (const int node : document->selection())
        names.append(scene()->node(node).name);
    return names;
}

void Host::select(const QString& name) const {
    document->setSelection({nodeNamed(*scene(), name)});
}

void Host::press(QKeyCombination key) const {
    // With no window manager, nothing gives the focus back after a dialog.
    window->activateWindow();
    QVERIFY(QTest::qWaitForWindowActive(window));
    QTest::keyClick(window->focusWidget(), key.key(), key.keyboardModifiers());
}

void Host::trigger(const char* action) const {
    QVERIFY2(find<QAction>(action)->isEnabled(), action);
    find<QAction>(action)->trigger();
}

QString Host::notice(const char* topic) const {
    return find(topic) ? find(topic)->findChild<QLabel*>()->text() : QString();
}

QImage Host::picture() const {
    QTest::qWait(20);
    if (!eventually([this] { return viewport->property("settled").toBool(); }))
        QTest::qFail("The viewport does not come to rest", __FILE__, __LINE__);
    return viewport->grab().toImage();
}

QRect Host::placeOf(QRgb color) const {
    const QImage image = picture();
    QRect place;
    for (int y = 0; y < image.height(); ++y) {
        for (int x = y > image.height() - 90 ? 90 : 0; x < image.width(); ++x) {
            if (image.pixel(x, y) == color)
                place |= QRect(x, y, 1, 1);
        }
    }
    return place;
}

QStringList Host::rows() const {
    return column(outline);
}

QPoint Host::rowPlace(const QString& name, int column) const {
    QApplication::processEvents();
    return outline->visualRect(outline->model()->index(int(rows().indexOf(name)), column)).center();
}

} // namespace cgscene::test
