"""The buttons, menus and forms that let people play without typing a command."""
