<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-evalgui-project">
    <comment>evalgui project</comment>
    <comment xml:lang="zh_CN">evalgui 项目</comment>
    <icon name="evalgui"/>
    <glob pattern="*.evalgui"/>
  </mime-type>
  <!-- Debian 12 does not know this type. -->
  <mime-type type="application/vnd.apache.parquet">
    <comment>Apache Parquet file</comment>
    <glob pattern="*.parquet"/>
  </mime-type>
</mime-info>
