// measure-window [FILE...]: times the real window with a 1920 × 1080 viewport. With files, orbits each; without, times
// edits among 100,000 nodes and the outliner on a million.
#include "host.h"

#include <QAbstractItemView>
#include <QApplication>
#include <QElapsedTimer>
#include <QFileInfo>
#include <QLineEdit>
#include <QMouseEvent>
#include <QScrollBar>
#include <QTimer>
#include <QUndoStack>

#include <algorithm>
#include <cstdio>

using namespace cgscene;
using namespace cgscene::test;

namespace {

void runEvents(int milliseconds) {
    QEventLoop loop;
    QTimer::singleShot(milliseconds, &loop, &QEventLoop::quit);
    loop.exec();
}

void fillScreen(const Host& host) {
    host.picture();
    host.window->resize(host.window->size() + QSize(1920, 1080) - host.viewport->size());
    runEvents(200);
    host.picture();
}

/// Milliseconds from the start of `act` until it has been painted: by the viewport's next frame, or at once.
double timed(const Host& host, bool awaitsFrame, const std::function<void()>& act) {
    QEventLoop loop;
    QObject::connect(host.viewport, SIGNAL(presented(bool)), &loop, SLOT(quit()));
    QElapsedTimer clock;
    clock.start();
    act();
    if (awaitsFrame)
        loop.exec();
    else
        QApplication::processEvents();
    return double(clock.nsecsElapsed()) / 1e6;
}

/// Each edit is followed by a plain redraw of its result, to hold it against.
void measureEdit(const Host& host, const char* what, const std::function<void(int)>& edit) {
    std::array<double, 7> edits{}, frames{};
    for (int round = 0; round < int(edits.size()); ++round) {
        host.picture();
        edits[round] = timed(host, true, [&] { edit(round); });
        runEvents(90);
        frames[round] = timed(host, true, [&] { host.trigger("lit"); });
    }
    std::ranges::sort(edits);
    std::ranges::sort(frames);
    const double median = edits[edits.size() / 2], frame = frames[frames.size() / 2];
    std::printf("100,000 nodes, %-9s on the screen in one frame (%.1f ms) %+.1f ms\n", what, frame, median - frame);
}

void measureOrbit(const QString& file) {
    const Host host(file);
    fillScreen(host);
    const auto send = [&](QEvent::Type type, int x) {
        const QPointF place(x, 300);
        QMouseEvent event(type, place, place, type == QEvent::MouseMove ? Qt::NoButton : Qt::MiddleButton,
                          Qt::MiddleButton, {});
        QApplication::sendEvent(host.viewport, &event);
    };
    int x = 0, frames = 0;
    QTimer mouse, frameCounter;
    QObject::connect(&mouse, &QTimer::timeout, [&] { send(QEvent::MouseMove, x += 2); });
    QObject::connect(&frameCounter, &QTimer::timeout, [&] { ++frames; });
    frameCounter.setSingleShot(true);
    QObject::connect(host.viewport, SIGNAL(presented(bool)), &frameCounter, SLOT(start()));
    send(QEvent::MouseButtonPress, 0);
    mouse.start(8);
    runEvents(1000);
    const int firstSecond = std::exchange(frames, 0);
    runEvents(3000);
    mouse.stop();
    const int later = frames / 3;
    send(QEvent::MouseButtonRelease, x);
    host.picture();
    runEvents(1000);
    const std::clock_t busy = std::clock();
    runEvents(1000);
    std::printf("%-16s %3d frames in the first second, then %3d a second; idle CPU %.1f ms a second\n",
                qPrintable(QFileInfo(file).fileName()), firstSecond, later,
                1e3 * double(std::clock() - busy) / CLOCKS_PER_SEC);
}

void measureEdits() {
    const Host host(cubeTree(100'000, 8));
    fillScreen(host);
    sdk::Document& document = *host.document;
    document.setSelection({1});
    measureEdit(host, "move", [&](int) {
        sdk::Matrix local = host.scene()->node(1).local;
        local(1, 3) += 0.1;
        document.setLocal(1, local);
    });
    measureEdit(host, "undo", [&](int) { document.undoStack()->undo(); });
    measureEdit(host, "rename", [&](int round) { document.rename(1, QString::number(round)); });
    measureEdit(host, "reparent", [&](int round) { document.reparent({1}, 2 + round % 2); });
    measureEdit(host, "group", [&](int) { host.trigger("group"); });
    measureEdit(host, "delete", [&](int round) { document.remove({50'000 + round}); });
}

void measureOutliner(const char* shape, int fanOut) {
    constexpr int nodes = 1'000'000;
    const Host host(cubeTree(nodes, fanOut));
    host.viewport->hide();
    runEvents(1500);
    double filter = 0, scroll = 0;
    for (const char* text : {"n", "no", "node 1", "node 12", "node 123", "", "e"})
        filter = std::max(filter, timed(host, false, [&] { host.find<QLineEdit>("search")->setText(text); }));
    for (int step = 1; step <= 100; ++step)
        scroll =
            std::max(scroll, timed(host, false, [&] { host.outline->verticalScrollBar()->setValue(step * 9973); }));
    std::printf("1,000,000 nodes, %-9s slowest keystroke %5.1f ms, slowest scroll %4.1f ms\n", shape, filter, scroll);
}

} // namespace

int main(int argc, char** argv) {
    isolateSettings();
    const QApplication app(argc, argv);
    for (const QString& file : QApplication::arguments().mid(1))
        measureOrbit(file);
    if (argc > 1)
        return 0;
    measureEdits();
    measureOutliner("flat,", 1'000'000);
    measureOutliner("branched,", 8);
    measureOutliner("a chain,", 1);
}
