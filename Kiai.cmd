@echo off
rem Double-click this to open Kiai in your browser. In a terminal, it takes what `kiai` takes.
setlocal DisableDelayedExpansion
if exist "%~dp0src\kiai\__main__.py" goto find_uv
echo The rest of Kiai is not beside this file. If it is in a ZIP, extract that first: 1>&2
echo right-click the ZIP, choose Extract All, and open Kiai.cmd in the new folder. 1>&2
goto failed

:find_uv
set "PATH=%PATH%;%USERPROFILE%\.local\bin"
uv.exe --version >nul 2>nul
if not errorlevel 1 goto set_up
echo Kiai needs uv, a free program from astral.sh that fetches Python for it.
set "answer="
set /p "answer=Download and install uv now? Type y or n, then press Enter: "
if /i not "%answer%"=="y" exit /b 1
powershell -NoProfile -ExecutionPolicy Bypass -Command "irm https://astral.sh/uv/install.ps1 | iex"

:set_up
rem Python is kept apart from this folder, which may be read-only, or synced by OneDrive.
set "kiai_python=%LOCALAPPDATA%\kiai-python"
rem The folder is in no requirement, where uv would read a comma or a # as syntax.
uv.exe pip install --offline --directory "%~dp0." --python "%kiai_python%" -r requirements-launcher.txt >nul 2>nul
if not errorlevel 1 goto run
echo Setting Kiai up. This needs the internet, and later starts do not. 1>&2
uv.exe venv --no-project --allow-existing --python 3.13 "%kiai_python%"
if errorlevel 1 goto not_set_up
uv.exe pip install --directory "%~dp0." --python "%kiai_python%" -r requirements-launcher.txt
if errorlevel 1 goto not_set_up

:run
if "%~1"=="" goto serve
"%kiai_python%\Scripts\python.exe" -P -m kiai %*
exit /b %errorlevel%

:serve
"%kiai_python%\Scripts\python.exe" -P -m kiai serve
if errorlevel 1 goto failed
exit /b 0

:not_set_up
echo Kiai could not be set up. Check that this computer is on the internet, and try again. 1>&2

:failed
rem After a double-click, the window would close before anyone had read it.
if "%~1"=="" pause
exit /b 1
