// cgscene-viewer: a host like any other, which sees only the SDK. What concerns the whole application, such as its
// palette, is set here, since the plugin leaves that to its host.
#include <cgscene/plugin.h>

#include <QApplication>
#include <QCommandLineParser>
#include <QMenu>
#include <QMessageBox>
#include <QSettings>

#include <cstdio>

namespace {

QPalette darkPalette() {
    QPalette palette(QColor(48, 50, 54), QColor(43, 45, 49));
    const QColor text(224, 226, 230), faint(135, 138, 144);
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
        palette.setColor(role, text);
        palette.setColor(QPalette::Disabled, role, faint);
    }
    palette.setColor(QPalette::PlaceholderText, faint);
    palette.setColor(QPalette::Base, QColor(32, 33, 36));
    palette.setColor(QPalette::ToolTipBase, QColor(32, 33, 36));
    palette.setColor(QPalette::Highlight, QColor(52, 104, 178));
    palette.setColor(QPalette::HighlightedText, Qt::white);
    palette.setColor(QPalette::Link, QColor(120, 180, 255));
    return palette;
}

void offerDarkAppearance(QMenu& menu) {
    auto* settings = new QSettings(QSettings::IniFormat, QSettings::UserScope, "cgscene", "cgscene", &menu);
    menu.addSeparator();
    QAction* dark = menu.addAction(QObject::tr("Dar&k Appearance"));
    dark->setCheckable(true);
    QObject::connect(dark, &QAction::toggled, &menu, [settings](bool on) {
        QApplication::setPalette(on ? darkPalette() : QPalette());
        settings->setValue("viewer/dark", on);
    });
    dark->setChecked(settings->value("viewer/dark").toBool());
}

} // namespace

int main(int argc, char** argv) {
    const QApplication app(argc, argv);
    QApplication::setApplicationDisplayName("cgscene");
    QApplication::setApplicationVersion(CGSCENE_VERSION);
    QApplication::setDesktopFileName("cgscene");

    QCommandLineParser parser;
    parser.setApplicationDescription(QObject::tr("Inspect, fix and export a 3D scene."));
    parser.addHelpOption();
    parser.addVersionOption();
    const QCommandLineOption searchPath("search-path", QObject::tr("Also look for textures and buffers here."), "DIR");
    parser.addOption(searchPath);
    parser.addPositionalArgument("FILE", QObject::tr("The scene to open."), "[FILE]");
    if (!parser.parse(QApplication::arguments()) || parser.positionalArguments().size() > 1) {
        std::fputs(qPrintable((parser.errorText() + u'\n' + parser.helpText()).trimmed() + u'\n'), stderr);
        return 2;
    }
    parser.process(app);

    const auto [plugin, error] = cgscene::sdk::loadPlugin();
    if (!plugin) {
        std::fputs(qPrintable(error + u'\n'), stderr);
        QMessageBox box(QMessageBox::Critical, {}, error);
        box.setTextFormat(Qt::PlainText);
        if (QApplication::platformName() != "offscreen")
            box.exec();
        return 1;
    }
    const auto document = plugin->createDocument();
    // Reading starts first, and goes on while the window is built.
    if (!parser.positionalArguments().isEmpty())
        document->open(parser.positionalArguments().first(), {parser.values(searchPath)});
    QWidget* window = document->createView();
    if (auto* menu = window->findChild<QMenu*>("windowMenu"))
        offerDarkAppearance(*menu);
    window->show();
    return QApplication::exec();
}
