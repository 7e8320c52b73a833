<?xml version="1.0" encoding="UTF-8"?>
<!-- The types that the shared MIME database lacks. -->
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="model/x-cgscene">
    <comment>CGSCENE1 scene</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.cgscene"/>
    <magic><match type="string" offset="0:3" value="CGSCENE1"/></magic>
  </mime-type>
  <mime-type type="model/x-fbx">
    <comment>FBX scene</comment>
    <glob pattern="*.fbx"/>
    <magic><match type="string" offset="0" value="Kaydara FBX Binary"/></magic>
  </mime-type>
  <mime-type type="model/vnd.collada+xml">
    <comment>COLLADA scene</comment>
    <sub-class-of type="application/xml"/>
    <glob pattern="*.dae"/>
  </mime-type>
  <mime-type type="model/x-ply">
    <comment>PLY mesh</comment>
    <glob pattern="*.ply"/>
  </mime-type>
  <mime-type type="model/x3d+xml">
    <comment>X3D scene</comment>
    <sub-class-of type="application/xml"/>
    <glob pattern="*.x3d"/>
  </mime-type>
</mime-info>
