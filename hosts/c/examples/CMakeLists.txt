cmake_minimum_required(VERSION 3.13)
project(shot C)

find_package(ledger 0.1 REQUIRED)

add_executable(shot shot.c)
target_link_libraries(shot ledger::static)

add_executable(shot-shared shot.c)
target_link_libraries(shot-shared ledger::shared)
