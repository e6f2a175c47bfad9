position.z += position.x * sin(time * params.rate);
