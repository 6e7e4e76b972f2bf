; A per-user installer. installers.py defines APP, OUTPUT, VERSION, FILE_TYPES and ICON.
; The library is in $LOCALAPPDATA\Fluency Desktop, which nothing here touches.
; 64-bit like the app, so that a Windows that could not run the app does not install it.
Target amd64-unicode
ManifestDPIAware true
RequestExecutionLevel user
SetCompressor /SOLID lzma

!include LogicLib.nsh
!include MUI2.nsh

!define NAME "Fluency Desktop"
!define PROGRAM "$INSTDIR\fluency-desktop.exe"
!define CLASSES "Software\Classes"
!define UNINSTALL "Software\Microsoft\Windows\CurrentVersion\Uninstall\FluencyDesktop"

Name "${NAME}"
BrandingText "${NAME} ${VERSION}"
OutFile "${OUTPUT}"
InstallDir "$LOCALAPPDATA\Programs\${NAME}"
InstallDirRegKey HKCU "${UNINSTALL}" InstallLocation

!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_WELCOMEPAGE_TEXT "This installs ${NAME} for you alone, and needs no administrator.$\r$\n$\r$\nIf you have used it before, your classes, recordings and grades are kept."
!define MUI_FINISHPAGE_RUN "${PROGRAM}"
!define MUI_UNCONFIRMPAGE_TEXT_TOP "This removes the app. Your classes, recordings and grades stay on this computer."
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; A running program cannot be deleted. Until both are gone, the files that they load are left whole.
!macro RemoveProgram file
    ${Do}
        Delete "$INSTDIR\${file}"
        ${IfNot} ${FileExists} "$INSTDIR\${file}"
            ${Break}
        ${EndIf}
        ${If} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "Close ${NAME}, then choose Retry." /SD IDCANCEL IDCANCEL`
            Abort "${NAME} is still open."
        ${EndIf}
    ${Loop}
!macroend

; Only what a version of this installer wrote, whatever else the folder holds.
!macro RemoveApp
    ${If} ${FileExists} "$INSTDIR\uninstall.exe"
        !insertmacro RemoveProgram fluency-desktop.exe
        !insertmacro RemoveProgram fluency.exe
        RMDir /r "$INSTDIR\_internal"
    ${EndIf}
!macroend

!macro Associate suffix name title
    WriteRegStr HKCU "${CLASSES}\${suffix}" "" "FluencyDesktop.${name}"
    WriteRegStr HKCU "${CLASSES}\FluencyDesktop.${name}" "" "${title}"
    WriteRegStr HKCU "${CLASSES}\FluencyDesktop.${name}\DefaultIcon" "" "${PROGRAM},0"
    WriteRegStr HKCU "${CLASSES}\FluencyDesktop.${name}\shell\open\command" "" '"${PROGRAM}" "%1"'
!macroend

!macro Dissociate suffix name title
    DeleteRegKey HKCU "${CLASSES}\${suffix}"
    DeleteRegKey HKCU "${CLASSES}\FluencyDesktop.${name}"
!macroend

!macro EachFileType action
    !define /redef EACH ${action}
    !include "${FILE_TYPES}"
    System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)" ; the associations have changed
!macroend

Section
    !insertmacro RemoveApp
    SetOutPath "$INSTDIR"
    WriteUninstaller "$INSTDIR\uninstall.exe"
    File /r "${APP}\*"
    CreateShortcut "$SMPROGRAMS\${NAME}.lnk" "${PROGRAM}"
    !insertmacro EachFileType Associate
    WriteRegStr HKCU "${UNINSTALL}" DisplayName "${NAME}"
    WriteRegStr HKCU "${UNINSTALL}" DisplayVersion "${VERSION}"
    WriteRegStr HKCU "${UNINSTALL}" DisplayIcon "${PROGRAM}"
    WriteRegStr HKCU "${UNINSTALL}" InstallLocation "$INSTDIR"
    WriteRegStr HKCU "${UNINSTALL}" UninstallString '"$INSTDIR\uninstall.exe"'
    WriteRegStr HKCU "${UNINSTALL}" QuietUninstallString '"$INSTDIR\uninstall.exe" /S'
    WriteRegDWORD HKCU "${UNINSTALL}" NoModify 1
    WriteRegDWORD HKCU "${UNINSTALL}" NoRepair 1
SectionEnd

Section Uninstall
    !insertmacro RemoveApp
    Delete "$INSTDIR\uninstall.exe"
    RMDir "$INSTDIR"
    Delete "$SMPROGRAMS\${NAME}.lnk"
    !insertmacro EachFileType Dissociate
    DeleteRegKey HKCU "${UNINSTALL}"
SectionEnd
