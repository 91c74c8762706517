; The Windows installer, for Inno Setup 6. standalone.py compiles it, and gives it Version.
; It installs for one user, so it needs no administrator.

[Setup]
AppId=org.softcombi.SoftCombi
AppName=SoftCombi
AppVersion={#Version}
DefaultDirName={autopf}\SoftCombi
DisableProgramGroupPage=yes
PrivilegesRequired=lowest
ChangesAssociations=yes
SetupIconFile=..\..\build\softcombi\softcombi.ico
UninstallDisplayIcon={app}\softcombi-window.exe
WizardStyle=modern
SolidCompression=yes

[InstallDelete]
; The libraries of an earlier version.
Type: filesandordirs; Name: "{app}\_internal"

[Files]
Source: "..\..\dist\SoftCombi\*"; DestDir: "{app}"; Flags: recursesubdirs ignoreversion

[Icons]
Name: "{autoprograms}\SoftCombi"; Filename: "{app}\softcombi-window.exe"

[Registry]
Root: HKA; Subkey: "Software\Classes\.softcombi"; ValueType: string; ValueData: "SoftCombi.Campaign"; Flags: uninsdeletekey
Root: HKA; Subkey: "Software\Classes\SoftCombi.Campaign"; ValueType: string; ValueData: "SoftCombi campaign"; Flags: uninsdeletekey
Root: HKA; Subkey: "Software\Classes\SoftCombi.Campaign\DefaultIcon"; ValueType: string; ValueData: "{app}\softcombi-window.exe,0"
Root: HKA; Subkey: "Software\Classes\SoftCombi.Campaign\shell\open\command"; ValueType: string; ValueData: """{app}\softcombi-window.exe"" ""%1"""

[Run]
Filename: "{app}\softcombi-window.exe"; Description: "Start SoftCombi"; Flags: postinstall nowait skipifsilent
