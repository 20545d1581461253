/** The only classes of the gate that the loaders of JUnit and of user code can see. They use nothing but the JDK. */
package dev.mocklesstester.gate.bridge;
