<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-npuscope-run">
    <comment>npuscope run</comment>
    <icon name="npuscope"/>
    <glob pattern="*.npus"/>
    <magic priority="60">
      <match type="string" offset="0" value='{"type":"npuscope-run"'/>
    </magic>
  </mime-type>
</mime-info>
