#include <QObject>

#include <cstdlib>

/// Ends the test if its code is ever run.
class OtherVersion : public QObject {
    Q_OBJECT
    Q_PLUGIN_METADATA(IID "org.cgscene.Plugin/0")

public:
    OtherVersion() { std::abort(); }
};

#include "otherversion.moc"
