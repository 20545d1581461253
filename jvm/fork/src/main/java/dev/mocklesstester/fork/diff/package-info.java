/** Prepares two versions of the user's classes for the goal {@code diff} to compare. */
package dev.mocklesstester.fork.diff;
