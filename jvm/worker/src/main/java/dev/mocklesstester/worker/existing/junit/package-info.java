/** Drivers that are defined in the loader of the project's own JUnit, and so link against its version. */
package dev.mocklesstester.worker.existing.junit;
