; Installs Wicket for one user, with no elevation. build/package.sh defines VERSION and OUT.
Target amd64-unicode
ManifestDPIAware true
RequestExecutionLevel user
SetCompressor zlib
Name "Wicket"
OutFile "${OUT}"
InstallDir "$LOCALAPPDATA\Programs\Wicket"

VIProductVersion "${VERSION}.0"
VIAddVersionKey ProductName "Wicket"
VIAddVersionKey ProductVersion "${VERSION}"
VIAddVersionKey FileVersion "${VERSION}"
VIAddVersionKey FileDescription "Wicket installer"
VIAddVersionKey LegalCopyright ""

!include LogicLib.nsh
!include MUI2.nsh
!define UNINSTALL_KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\Wicket"
!define RUN_KEY "Software\Microsoft\Windows\CurrentVersion\Run"
!define MUI_ICON icon.ico
!define MUI_UNICON icon.ico
!define MUI_FINISHPAGE_RUN "$INSTDIR\wicketw.exe"
!define MUI_UNCONFIRMPAGE_TEXT_TOP "This removes the program. Your vault and records stay where they are."
; There is no page for the folder: clients' configs name it, so it stays the same from one version to the next.
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; A running program cannot be overwritten or deleted, but it can be moved, and runs on.
; What is still in use stays in "old" until the next installer or uninstaller clears that.
!macro Retire program
  CreateDirectory "$INSTDIR\old"
  GetTempFileName $0 "$INSTDIR\old"
  Delete $0
  Rename "$INSTDIR\${program}" $0
  RMDir /r "$INSTDIR\old"
!macroend

Section
  SetOutPath $INSTDIR
  !insertmacro Retire wicket.exe
  File ..\bin\wicket.exe
  !insertmacro Retire wicketw.exe
  File ..\bin\wicketw.exe
  WriteUninstaller "$INSTDIR\uninstall.exe"
  CreateShortcut "$SMPROGRAMS\Wicket.lnk" "$INSTDIR\wicketw.exe"

  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayName "Wicket"
  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayIcon "$INSTDIR\wicketw.exe"
  WriteRegStr HKCU "${UNINSTALL_KEY}" UninstallString '"$INSTDIR\uninstall.exe"'
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoModify 1
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoRepair 1
SectionEnd

Section Uninstall
  nsExec::Exec '"$INSTDIR\wicket.exe" stop'
  Pop $0

  ; Each home that starts at login has a value named wicket-HASH.
  StrCpy $0 0
  ${Do}
    EnumRegValue $1 HKCU "${RUN_KEY}" $0
    StrCpy $2 $1 7
    ClearErrors
    ${If} $2 == "wicket-"
      DeleteRegValue HKCU "${RUN_KEY}" $1
    ${EndIf}
    ${If} $2 != "wicket-"
    ${OrIf} ${Errors}
      IntOp $0 $0 + 1
    ${EndIf}
  ${LoopUntil} $1 == ""

  !insertmacro Retire wicket.exe
  !insertmacro Retire wicketw.exe
  Delete "$INSTDIR\uninstall.exe"
  RMDir $INSTDIR
  Delete "$SMPROGRAMS\Wicket.lnk"
  DeleteRegKey HKCU "${UNINSTALL_KEY}"
SectionEnd
