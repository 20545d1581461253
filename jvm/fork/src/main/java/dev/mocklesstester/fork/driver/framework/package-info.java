/** These drivers are defined in the loader of the project's own test framework, so they link against its version. */
package dev.mocklesstester.fork.driver.framework;
