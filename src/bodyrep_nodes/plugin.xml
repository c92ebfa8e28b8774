<library path="src">
  <class name="BodyInspector" type="bodyrep_nodes.inspection.plugin.BodyInspector" base_class_type="rqt_gui_py::Plugin">
    <description>Shows what bodyrep has learned, and answers clicks and words.</description>
    <qtgui>
      <group>
        <label>Robot Tools</label>
        <icon type="theme">folder</icon>
      </group>
      <label>Body inspector</label>
      <icon type="theme">edit-find</icon>
      <statustip>Shows what bodyrep has learned, and answers clicks and words.</statustip>
    </qtgui>
  </class>
</library>
