; Installs for one user, with no administrator rights. windows_installer.py defines the names in capitals.
Target amd64-unicode
ManifestDPIAware true
RequestExecutionLevel user
SetCompressor /SOLID ${COMPRESSOR}
!if ${COMPRESSOR} == lzma
  SetCompressorDictSize 64
!endif
AllowSkipFiles off

!include LogicLib.nsh
!include MUI2.nsh
!include WinVer.nsh
!include "${LISTS}"

!define UNINSTALL_KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\evalgui"
!define CLASSES "Software\Classes"
!define FILE_CLASS "evalgui.table"
!define PROJECT_CLASS "evalgui.project"
!define PROJECT_ENDING ".evalgui"
!define PROGRAM "$INSTDIR\evalgui.exe"

Name "evalgui"
BrandingText "evalgui ${VERSION}"
OutFile "${INSTALLER}"
InstallDir "$LOCALAPPDATA\Programs\evalgui"
InstallDirRegKey HKCU "${UNINSTALL_KEY}" "InstallLocation"

!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_FINISHPAGE_RUN "${PROGRAM}"
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English
!insertmacro MUI_LANGUAGE SimpChinese
!insertmacro MUI_LANGUAGE TradChinese

LangString TooOld ${LANG_ENGLISH} "evalgui needs 64-bit Windows 10, version 1809, or later."
LangString TooOld ${LANG_SIMPCHINESE} "evalgui 需要 64 位 Windows 10（1809 版）或更高版本。"
LangString TooOld ${LANG_TRADCHINESE} "evalgui 需要 64 位元 Windows 10（1809 版）或更新版本。"
LangString InUse ${LANG_ENGLISH} "evalgui is running. Close it, then try again."
LangString InUse ${LANG_SIMPCHINESE} "evalgui 正在运行。请先关闭，然后重试。"
LangString InUse ${LANG_TRADCHINESE} "evalgui 正在執行。請先關閉，然後重試。"
LangString ReadOnly ${LANG_ENGLISH} "You cannot write to $INSTDIR. Choose another folder."
LangString ReadOnly ${LANG_SIMPCHINESE} "无法写入 $INSTDIR。请选择其他文件夹。"
LangString ReadOnly ${LANG_TRADCHINESE} "無法寫入 $INSTDIR。請選擇其他資料夾。"
LangString Project ${LANG_ENGLISH} "evalgui project"
LangString Project ${LANG_SIMPCHINESE} "evalgui 项目"
LangString Project ${LANG_TRADCHINESE} "evalgui 專案"

VIProductVersion "${FOUR_NUMBERS}"
VIAddVersionKey /LANG=0 ProductName "evalgui"
VIAddVersionKey /LANG=0 FileDescription "evalgui installer"
VIAddVersionKey /LANG=0 FileVersion "${VERSION}"
VIAddVersionKey /LANG=0 LegalCopyright ""

!macro Refuse REASON
  MessageBox MB_OK|MB_ICONSTOP "${REASON}" /SD IDOK
  SetErrorLevel 2
  Quit
!macroend

; A library that is loaded cannot be opened for writing.
!macro WaitUntilClosed FOLDER
  ${DoWhile} ${FileExists} "${FOLDER}\runtime\${PYTHON_DLL}"
    ClearErrors
    FileOpen $0 "${FOLDER}\runtime\${PYTHON_DLL}" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    ${IfNot} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "$(InUse)" /SD IDCANCEL IDRETRY`
      SetErrorLevel 2
      Quit
    ${EndIf}
  ${Loop}
!macroend

!macro EditUserPath ACTION
  nsExec::ExecToLog '"$INSTDIR\runtime\python.exe" -I -B -m evalgui_user_path ${ACTION} "$INSTDIR\bin"'
  Pop $0
  SendMessage ${HWND_BROADCAST} ${WM_SETTINGCHANGE} 0 "STR:Environment" /TIMEOUT=1000
!macroend

!macro DefineClass NAME
  WriteRegStr HKCU "${CLASSES}\${NAME}\DefaultIcon" "" "${PROGRAM},0"
  WriteRegStr HKCU "${CLASSES}\${NAME}\shell\open\command" "" '"${PROGRAM}" "%1"'
!macroend

; Only the "Open with" list: the program that opens the file by default stays the same.
!macro OfferToOpen ENDING
  WriteRegStr HKCU "${CLASSES}\${ENDING}\OpenWithProgids" "${FILE_CLASS}" ""
!macroend

!macro WithdrawOffer ENDING
  DeleteRegValue HKCU "${CLASSES}\${ENDING}\OpenWithProgids" "${FILE_CLASS}"
  DeleteRegKey /ifnosubkeys /ifnovalues HKCU "${CLASSES}\${ENDING}\OpenWithProgids"
  DeleteRegKey /ifnosubkeys /ifnovalues HKCU "${CLASSES}\${ENDING}"
!macroend

!macro AnnounceFileTypes
  System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)" ; SHCNE_ASSOCCHANGED
!macroend

Function .onInit
  ${IfNot} ${AtLeastBuild} 17763
    !insertmacro Refuse "$(TooOld)"
  ${EndIf}
FunctionEnd

Function CheckFolderIsWritable
  CreateDirectory "$INSTDIR"
  ClearErrors
  GetTempFileName $0 "$INSTDIR"
  ${If} ${Errors}
    !insertmacro Refuse "$(ReadOnly)"
  ${EndIf}
  Delete $0
FunctionEnd

; Only the old uninstaller knows which files the old version has.
Function RemoveOldVersion
  ReadRegStr $1 HKCU "${UNINSTALL_KEY}" "InstallLocation"
  ${If} $1 != ""
  ${AndIf} ${FileExists} "$1\uninstall.exe"
    !insertmacro WaitUntilClosed $1
    ExecWait '"$1\uninstall.exe" /S _?=$1'
    Delete "$1\uninstall.exe"
    RMDir $1
  ${EndIf}
FunctionEnd

Section
  Call CheckFolderIsWritable
  Call RemoveOldVersion
  ; First, so that an installation that stops halfway can be removed.
  SetOutPath "$INSTDIR"
  WriteUninstaller "$INSTDIR\uninstall.exe"
  WriteRegStr HKCU "${UNINSTALL_KEY}" "DisplayName" "evalgui"
  WriteRegStr HKCU "${UNINSTALL_KEY}" "DisplayVersion" "${VERSION}"
  WriteRegStr HKCU "${UNINSTALL_KEY}" "DisplayIcon" "${PROGRAM}"
  WriteRegStr HKCU "${UNINSTALL_KEY}" "InstallLocation" "$INSTDIR"
  WriteRegStr HKCU "${UNINSTALL_KEY}" "UninstallString" '"$INSTDIR\uninstall.exe"'
  WriteRegStr HKCU "${UNINSTALL_KEY}" "QuietUninstallString" '"$INSTDIR\uninstall.exe" /S'
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" "EstimatedSize" ${KILOBYTES}
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" "NoModify" 1
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" "NoRepair" 1

  !insertmacro CopyFiles

  ; The shortcut starts in this folder, and so do the file dialogs.
  SetOutPath "$DOCUMENTS"
  CreateShortcut "$SMPROGRAMS\evalgui.lnk" "${PROGRAM}" "" "${PROGRAM}" 0
  !insertmacro DefineClass ${FILE_CLASS}
  !insertmacro ForEachEnding OfferToOpen
  !insertmacro DefineClass ${PROJECT_CLASS}
  WriteRegStr HKCU "${CLASSES}\${PROJECT_CLASS}" "" "$(Project)"
  WriteRegStr HKCU "${CLASSES}\${PROJECT_ENDING}" "" "${PROJECT_CLASS}"
  !insertmacro AnnounceFileTypes
  !insertmacro EditUserPath add
SectionEnd

Section Uninstall
  !insertmacro WaitUntilClosed $INSTDIR
  !insertmacro EditUserPath remove
  !insertmacro ForEachEnding WithdrawOffer
  DeleteRegKey HKCU "${CLASSES}\${FILE_CLASS}"
  DeleteRegKey HKCU "${CLASSES}\${PROJECT_CLASS}"
  ReadRegStr $0 HKCU "${CLASSES}\${PROJECT_ENDING}" ""
  ${If} $0 == "${PROJECT_CLASS}"
    DeleteRegKey HKCU "${CLASSES}\${PROJECT_ENDING}"
  ${EndIf}
  !insertmacro AnnounceFileTypes
  Delete "$SMPROGRAMS\evalgui.lnk"
  !insertmacro RemoveFiles
  Delete "$INSTDIR\uninstall.exe"
  RMDir "$INSTDIR"
  DeleteRegKey HKCU "${UNINSTALL_KEY}"
SectionEnd
